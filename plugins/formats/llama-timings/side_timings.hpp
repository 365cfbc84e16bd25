// Skips the library's timings that directly follow another tool's own figures. llama-batched-bench
// and the speculative examples count generated tokens as prompt tokens there, and other tools print
// these timings only in some builds.
#pragma once

#include <cstdint>

#include "tokgate/engines/common.hpp"

namespace llama_timings {

using namespace tokgate::sdk;

// The library prints after the model's text, and with a prefix that the server doesn't use.
inline bool is_library_line(std::string_view text) {
  return contains(text, "llama_print_timings:") ||
         (contains(text, "_perf_") && contains(text, "print:"));
}

class SideTimings {
 public:
  explicit SideTimings(Output out) : out_(out) {}

  /// `line` has another tool's own figures. 0 says that its run has ended.
  void follow(std::uint64_t line) { last_line_ = line; }

  bool takes(const Line& line) {
    constexpr std::uint64_t widest_gap = 8;
    if (last_line_ == 0 || line.number > last_line_ + widest_gap) return false;
    const bool belongs = is_library_line(line.text) || line.text.ends_with("draft:") ||
                         line.text.ends_with("target:") ||
                         contains_any(line.text, {"n_draft", "n_predict =", "n_accept"});
    if (!belongs || out_.section(line.number) != out_.section(last_line_)) return false;
    last_line_ = line.number;
    out_.note(line.number, "the tool's own figures stand above, and these timings don't count");
    return true;
  }

 private:
  Output out_;
  std::uint64_t last_line_ = 0;
};

}  // namespace llama_timings
