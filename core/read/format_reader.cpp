#include "read/format_reader.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"
#include "context/secrets.hpp"

namespace tokgate {

FormatReader::FormatReader(const Plugin& plugin, Collector& collector)
    : Call(plugin, {collector.name()}, TOKGATE_OUTPUT_V1, &table),
      format_(plugin.format.value()),
      collector_(collector) {}

FormatReader::~FormatReader() {
  try {
    close();
  } catch (...) {  // NOLINT(bugprone-empty-catch)
    // It is still open only if another error is on its way.
  }
}

bool FormatReader::offer(const tokgate_piece& piece) {
  if (!takes(piece.kind)) return false;
  move_to(piece.line);
  if (state_ == nullptr) {
    invoke([&] {
      state_ = format_.open(host());
      if (state_ == nullptr) host()->fault(host(), sdk::borrow("its open returned NULL"));
      return TOKGATE_OK;
    });
  }
  const std::int32_t reply = invoke([&] { return format_.read(state_, &piece); });
  if (piece.kind == TOKGATE_PIECE_LINE || (reply & TOKGATE_AWAKE) != 0)
    awake_ = (reply & TOKGATE_AWAKE) != 0;
  return (reply & TOKGATE_CLAIMED) != 0;
}

void FormatReader::finish(std::uint64_t lines) {
  move_to(0);
  if (state_ != nullptr && format_.finish != nullptr)
    invoke([&] { return format_.finish(state_); });
  close();
  if (furthest_line_ > lines) {
    throw PluginFault(
        plugin().path, at(),
        fmt::format("it named line {}, and the last one is {}", furthest_line_, lines));
  }
}

void FormatReader::close() {
  if (state_ == nullptr || format_.close == nullptr) return;
  invoke([&] {
    format_.close(std::exchange(state_, nullptr));
    return TOKGATE_OK;
  });
}

bool FormatReader::admit(std::uint64_t result, std::uint64_t line) {
  furthest_line_ = std::max(furthest_line_, line);
  if (collector_.is_counting()) return false;
  collector_.require_owner(result, plugin());
  return true;
}

std::uint64_t FormatReader::begin(std::uint64_t line, std::uint32_t flags) {
  furthest_line_ = std::max(furthest_line_, line);
  return collector_.begin(plugin(), line, flags);
}

void FormatReader::set(std::uint64_t result, std::uint32_t what, tokgate_text key,
                       tokgate_text value) {
  if (admit(result, 0)) collector_.set(result, what, checked(key), checked(value));
}

void FormatReader::sample(std::uint64_t result, tokgate_text metric, double value,
                          std::uint64_t line) {
  if (admit(result, line)) collector_.sample(result, checked(metric), value, line);
}

void FormatReader::measure(std::uint64_t result, const tokgate_measurement* figures) {
  const std::uint64_t line = figures == nullptr ? 0 : sized_copy(*figures).line;
  if (admit(result, line)) collector_.measure(result, checked(figures));
}

void FormatReader::point(std::uint64_t result, tokgate_text metric, tokgate_text axis, double x,
                         double y) {
  if (admit(result, 0)) collector_.point(result, checked(metric), checked(axis), x, y);
}

void FormatReader::warn(std::uint64_t line, tokgate_text message) {
  collector_.warn(line, checked(message), &plugin());
}

void FormatReader::reject(std::uint64_t line, tokgate_text cause, tokgate_text advice) {
  collector_.reject(
      {{collector_.name(), line}, without_secrets(checked(cause)), std::string(checked(advice))},
      plugin());
}

tokgate_text FormatReader::arguments(std::uint64_t line) const {
  const CommandLine* command = collector_.command_for(plugin(), line);
  return command == nullptr ? tokgate_text{} : sdk::borrow(command->args);
}

void FormatReader::note(std::uint64_t line, tokgate_text message) {
  collector_.note(line, checked(message), plugin());
}

void FormatReader::answer(std::uint64_t result, const tokgate_answer* given) {
  const std::uint64_t line = given == nullptr ? 0 : sized_copy(*given).line;
  if (admit(result, line)) collector_.answer(result, checked(given));
}

const tokgate_value* FormatReader::batch(const tokgate_value* array, std::size_t index) {
  if (array == nullptr) throw AbiViolation("it passed an array at NULL");
  LargeJson* json = collector_.large_json();
  return json == nullptr ? nullptr : json->batch(*array, index);
}

tokgate_text FormatReader::file_name() const {
  return sdk::borrow(sdk::file_name(collector_.name()));
}

const tokgate_output_v1 FormatReader::table{
    .size = sizeof(tokgate_output_v1),
    .begin = serve<&FormatReader::begin>,
    .set = serve<&FormatReader::set>,
    .sample = serve<&FormatReader::sample>,
    .measure = serve<&FormatReader::measure>,
    .point = serve<&FormatReader::point>,
    .warn = serve<&FormatReader::warn>,
    .reject = serve<&FormatReader::reject>,
    .section = serve<&FormatReader::section>,
    .previous_result = serve<&FormatReader::previous_result>,
    .arguments = serve<&FormatReader::arguments>,
    .generated_text = serve<&FormatReader::generated_text>,
    .note = serve<&FormatReader::note>,
    .answer = serve<&FormatReader::answer>,
    .batch = serve<&FormatReader::batch>,
    .file_name = serve<&FormatReader::file_name>,
};

}  // namespace tokgate
