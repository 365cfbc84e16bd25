// Changing files so that a kill or a full disk leaves no part of one.
#pragma once

#include <string>
#include <string_view>

namespace tokgate {

/// Readers see the old content or the new. It makes the folder if need be, and follows a link.
/// What can't be swapped for a new file, such as a pipe or a device, is simply written.
void replace_file(const std::string& path, std::string_view content);
/// Whether `path` is a pipe, a device or an open file, which would get each `replace_file` in turn.
bool is_stream(const std::string& path);
/// Throws if there is anything at `path` already.
void create_file(const std::string& path, std::string_view content);
/// Makes the file if need be. This alone may leave a part of `content`.
void append_to_file(const std::string& path, std::string_view content);
/// It is no error if the file is gone already.
void remove_file(const std::string& path);

}  // namespace tokgate
