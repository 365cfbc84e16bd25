#pragma once

#include <string>
#include <string_view>

namespace tokgate {

/// Turns a stream of UTF-16, with or without a byte order mark, into UTF-8. Others pass through.
class Utf16Decoder {
 public:
  /// The first block decides the encoding. The view is valid until the next call.
  std::string_view decode(std::string_view block);

 private:
  enum class Order { undecided, not_utf16, little, big };

  Order order_ = Order::undecided;
  std::string pending_;
  std::string decoded_;
};

/// A line as UTF-8: one that isn't is taken as Windows-1252. A ± that went through the wrong code
/// page is restored, odd spaces become plain ones, and byte order marks go.
std::string repaired(std::string_view line);

/// A whole file as UTF-8, with its lines where they were.
std::string decoded(std::string_view content);

}  // namespace tokgate
