// Files through POSIX, with errors that name them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tokgate {

/// An open file descriptor.
class File {
 public:
  /// `-` is standard input.
  static File open(const std::string& path);
  /// One without a name, which is gone once it is closed.
  static File temporary();

  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  const std::string& name() const { return name_; }
  int descriptor() const { return descriptor_; }
  /// Nothing for a pipe or a device.
  std::optional<std::uint64_t> size() const;
  std::uint64_t bytes_read() const { return bytes_read_; }
  /// Fills `buffer`, unless the file ends first. Returns the number of bytes.
  std::size_t read(std::span<char> buffer);
  /// Goes back in a regular file to where reading began.
  void rewind();
  /// Bytes of a regular file. The text has room for `spare` more.
  std::string read_at(std::uint64_t offset, std::size_t size, std::size_t spare = 0) const;
  /// The same, counted from where reading stands, which stays there.
  std::string peek(std::uint64_t offset, std::size_t size, std::size_t spare = 0) const;
  void write(std::string_view bytes);
  void sync();

 private:
  int descriptor_;
  std::string name_;
  std::uint64_t bytes_read_ = 0;
};

struct Pipe {
  File reader;
  File writer;
};

/// Children inherit neither end. `flags` are file status flags for both, such as O_NONBLOCK.
Pipe open_pipe(int flags = 0);

/// Throws what errno says. `action` is such as "read it".
[[noreturn]] void fail_on_file(const std::string& name, std::string_view action);

/// The name under which `path` appears in messages.
std::string display_name(const std::string& path);

/// Throws, naming the file, if it has more bytes than that.
void require_at_most(std::size_t mib, std::uint64_t bytes, const std::string& name);

/// Refuses a file of more than `max_mib`.
std::string read_file(const std::string& path, std::size_t max_mib);

void write_standard_output(std::string_view text);
/// Never throws: there is nowhere left to report a failure to.
void write_standard_error(const std::string& text);

}  // namespace tokgate
