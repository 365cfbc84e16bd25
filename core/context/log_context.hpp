// The titles and command lines of one input, and which of them holds at a line.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "context/command_line.hpp"
#include "context/line_kind.hpp"
#include "input/line.hpp"

namespace tokgate {

struct Title {
  std::string text;
  std::uint64_t line = 0;
  int level = 0;  ///< 0 unless it is a heading.
  bool is_lead_in = false;
  bool after_prose = false;  ///< Since a tool's last line.
};

struct ShownCommand {
  CommandLine text;
  std::uint64_t line = 0;
  std::uint64_t first_result = 0;
  std::uint64_t digest = 0;  ///< Of the line as it was typed.
};

/// A remark or a shell line between runs. It names no case, but may mean that something changed.
struct Aside {
  std::uint64_t line = 0;
  std::uint64_t digest = 0;
};

class LogContext {
 public:
  explicit LogContext(const ToolWords& tools) : tools_(tools) {}

  const ToolWords& tools() const { return tools_; }

  /// Takes a line that is a command or continues one. `hinted`: it names a program.
  bool take_command(const Line& line, bool hinted) {
    return (hinted || unfinished_line_ != 0 || is_continued(line.text)) &&
           try_command(line, hinted);
  }
  /// A line that a plugin claimed.
  void take_output(std::uint64_t line);
  /// Any other line.
  void take_text(const Line& line);
  /// A result begins at `line`.
  void take_result(std::uint64_t line);
  /// See generated_text in plugin.h. Returns the line of a forgotten heading that a person may well
  /// have written, since it directly follows a result; else 0.
  std::uint64_t forget_generated(std::uint64_t first_line);
  void finish();

  const Title* title_at(std::uint64_t line) const;
  /// The headings that `title` stands under, outermost first.
  std::vector<std::string> parents_of(const Title& title) const;
  const ShownCommand* command_at(std::uint64_t line) const;
  std::uint64_t section_at(std::uint64_t line) const;
  /// Differs for two lines if anything that a person put above them does.
  std::uint64_t context_at(std::uint64_t line) const;
  std::uint64_t last_result() const { return last_result_; }
  const std::vector<ShownCommand>& commands() const { return commands_; }

 private:
  bool try_command(const Line& line, bool hinted);
  void add_title(const ClassifiedLine& text, std::uint64_t line);
  void withdraw_title();
  void end_command();

  const ToolWords& tools_;
  std::vector<Title> titles_;
  std::vector<ShownCommand> commands_;
  std::vector<Aside> remarks_;
  std::vector<Aside> shell_lines_;
  std::string unfinished_;
  std::uint64_t unfinished_line_ = 0;
  /// The last title has no mark of one, and no run has followed it yet.
  bool tentative_ = false;
  LineKind previous_ = LineKind::gap;
  bool after_blank_ = true;
  std::uint64_t last_prose_ = 0;
  std::uint64_t last_output_ = 0;
  std::uint64_t last_result_ = 0;
};

}  // namespace tokgate
