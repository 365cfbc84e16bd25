// Where a format plugin in C++ puts what it read. plugin.h has the contract of each call.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tokgate/boundary.hpp"
#include "tokgate/value.hpp"

namespace tokgate::sdk {

/// A shorter prompt measures overhead or a cache hit, and gives no prefill rate.
inline constexpr double fewest_prefill_tokens = 16;

/// A handle to one run of one case. Copies name the same result.
class Result {
 public:
  Result(const tokgate_host* host, const tokgate_output_v1* table, std::uint64_t handle)
      : host_(host), table_(table), handle_(handle) {}

  void dimension(std::string_view key, std::string_view value) const {
    set(TOKGATE_SET_DIMENSION, key, value);
  }
  void environment(std::string_view key, std::string_view value) const {
    set(TOKGATE_SET_ENVIRONMENT, key, value);
  }
  void format(std::string_view id) const { set(TOKGATE_SET_FORMAT, {}, id); }
  void invalid(std::string_view reason) const { set(TOKGATE_SET_INVALID, {}, reason); }

  void sample(std::string_view metric, double value, std::uint64_t line) const {
    table_->sample(host_, handle_, borrow(metric), value, line);
  }
  void measure(std::string_view metric, const Figures& figures) const {
    const tokgate_measurement measurement = detail::to_abi(metric, figures);
    table_->measure(host_, handle_, &measurement);
  }
  void point(std::string_view metric, std::string_view axis, double x, double y) const {
    table_->point(host_, handle_, borrow(metric), borrow(axis), x, y);
  }

 private:
  void set(std::uint32_t what, std::string_view key, std::string_view value) const {
    table_->set(host_, handle_, what, borrow(key), borrow(value));
  }

  const tokgate_host* host_;
  const tokgate_output_v1* table_;
  std::uint64_t handle_;
};

class Output {
 public:
  explicit Output(const tokgate_host* host)
      : host_(host), table_(detail::table<tokgate_output_v1>(host, TOKGATE_OUTPUT_V1)) {}

  Result begin(std::uint64_t line, std::uint32_t flags = 0) const {
    return {host_, table_, table_->begin(host_, line, flags)};
  }
  void warn(std::uint64_t line, std::string_view message) const {
    table_->warn(host_, line, borrow(message));
  }
  void reject(std::uint64_t line, std::string_view cause, std::string_view advice) const {
    table_->reject(host_, line, borrow(cause), borrow(advice));
  }
  std::uint64_t section(std::uint64_t line) const { return table_->section(host_, line); }
  std::uint64_t previous_result() const { return table_->previous_result(host_); }
  std::string arguments(std::uint64_t line) const {
    return std::string(view(table_->arguments(host_, line)));
  }
  void generated_text(std::uint64_t first_line) const { table_->generated_text(host_, first_line); }

  /// Reads a figure, or warns and returns not_measured, which the host then leaves out.
  double number(std::string_view text, std::uint64_t line) const {
    return checked(parse_number(text), text, line, "a number");
  }
  double count(std::string_view text, std::uint64_t line) const {
    return checked(parse_count(text), text, line, "a whole number");
  }
  /// For a figure that its producer prints with three decimals and never in groups: 1,234 is clear.
  double decimal(std::string_view text, std::uint64_t line) const {
    return is_ambiguous(text) ? number(std::string(text) + "0", line) : number(text, line);
  }
  /// What is absent or null gives not_measured, and no warning.
  double number(Value value) const {
    return value.is_string() ? number(value.text(), value.line()) : value.number();
  }

 private:
  double checked(std::optional<double> value, std::string_view text, std::uint64_t line,
                 std::string_view wanted) const {
    if (value) return *value;
    // Short, since a garbled line may hold anything.
    const std::string quoted = "'" + std::string(text.substr(0, 24)) + "'";
    if (is_ambiguous(text)) {
      warn(line, quoted +
                     " was left out: its comma may mark decimals or thousands. Run the benchmark "
                     "with LC_ALL=C");
    } else if (is_grouped(text, '.')) {
      warn(line, quoted +
                     " was left out: a spreadsheet seems to have taken its decimal point for a "
                     "mark of thousands. Use the file as the benchmark wrote it");
    } else {
      warn(line, quoted + " is not " + std::string(wanted) + ", and was left out");
    }
    return not_measured;
  }

  const tokgate_host* host_;
  const tokgate_output_v1* table_;
};

/// For logs with a line per request: one result for each title or command line.
class Section {
 public:
  /// Whether `line` belongs to the result that is open.
  bool holds(const Output& out, std::uint64_t line) const {
    return result_ && out.section(line) == section_;
  }
  Result result(const Output& out, std::uint64_t line, std::uint32_t flags = 0) {
    if (!holds(out, line)) {
      section_ = out.section(line);
      result_ = out.begin(line, flags);
    }
    return *result_;
  }
  void close() { result_.reset(); }

 private:
  std::optional<Result> result_;
  std::uint64_t section_ = 0;
};

}  // namespace tokgate::sdk
