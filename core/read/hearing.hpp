#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "host/call.hpp"

namespace tokgate {

/// What becomes of the answers that formats hand over.
struct Audience {
  std::vector<const Plugin*> listeners{};
  bool keeps_all = false;  ///< Each is kept until the verdict, and not just a sample's hashes.
};

/// The answers of one result, as they stream by: it passes them on, and takes their fingerprints.
class Hearing {
 public:
  /// `room` is how many more bytes of text the input may keep.
  Hearing(const Audience& audience, const std::string& input, std::size_t& room);
  ~Hearing();

  void hear(tokgate_answer answer);
  /// Adds the listeners' metrics and the fingerprints.
  void finish(Result& result);

 private:
  class Listener;

  std::uint64_t request_of(const tokgate_answer& answer);
  void remember(const tokgate_answer& answer, std::uint64_t request);

  const Audience& audience_;
  std::size_t& room_;
  std::vector<std::unique_ptr<Listener>> listeners_;
  std::uint64_t position_ = 0;
  std::unordered_map<std::uint64_t, std::uint64_t> times_asked_;  ///< By the prompt's hash.
  std::map<std::uint64_t, Fingerprint> sample_;
  Answers answers_;
};

}  // namespace tokgate
