#pragma once

#include <iconv.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

namespace tokgate {

/// Turns a stream that starts with UTF-16's byte order mark into UTF-8. Others pass through.
class Utf16Decoder {
 public:
  /// The view is valid until the next call.
  std::string_view decode(std::string_view block);

 private:
  bool started_ = false;
  std::shared_ptr<std::remove_pointer_t<iconv_t>> converter_;
  std::string pending_;  ///< A character that the last block cut in two.
  std::string decoded_;
};

/// A line as valid UTF-8, with plain spaces and minus signs, and without zero-width marks.
std::string normalised(std::string_view line);

/// A whole file as valid UTF-8.
std::string decoded(std::string_view content);

}  // namespace tokgate
