#include "read/format_reader.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"
#include "context/secrets.hpp"

namespace tokgate {

FormatReader::FormatReader(const Plugin& plugin, Collector& collector)
    : Call(plugin, {collector.name()}, TOKGATE_OUTPUT_V1, output_table()),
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

template <typename Service>
auto FormatReader::at_line(const tokgate_host* host, std::uint64_t line, Service service) noexcept {
  return serve<FormatReader>(host, [&](FormatReader& self) {
    self.furthest_line_ = std::max(self.furthest_line_, line);
    return service(self.collector_, self.plugin());
  });
}

template <typename Service>
void FormatReader::on_result(const tokgate_host* host, std::uint64_t result, std::uint64_t line,
                             Service service) noexcept {
  at_line(host, line, [&](Collector& all, const Plugin& plugin) {
    if (all.is_counting()) return;
    all.require_owner(result, plugin);
    service(all);
  });
}

const tokgate_output_v1* FormatReader::output_table() {
  using Host = const tokgate_host*;
  static const tokgate_output_v1 table{
      .size = sizeof(tokgate_output_v1),
      .begin =
          [](Host host, std::uint64_t line, std::uint32_t flags) {
            return at_line(host, line, [&](Collector& all, const Plugin& plugin) {
              return all.begin(plugin, line, flags);
            });
          },
      .set =
          [](Host host, std::uint64_t result, std::uint32_t what, tokgate_text key,
             tokgate_text value) {
            on_result(host, result, 0,
                      [&](Collector& all) { all.set(result, what, checked(key), checked(value)); });
          },
      .sample =
          [](Host host, std::uint64_t result, tokgate_text metric, double value,
             std::uint64_t line) {
            on_result(host, result, line,
                      [&](Collector& all) { all.sample(result, checked(metric), value, line); });
          },
      .measure =
          [](Host host, std::uint64_t result, const tokgate_measurement* figures) {
            const std::uint64_t line = figures == nullptr ? 0 : sized_copy(*figures).line;
            on_result(host, result, line,
                      [&](Collector& all) { all.measure(result, checked(figures)); });
          },
      .point =
          [](Host host, std::uint64_t result, tokgate_text metric, tokgate_text axis, double x,
             double y) {
            on_result(host, result, 0, [&](Collector& all) {
              all.point(result, checked(metric), checked(axis), x, y);
            });
          },
      .warn =
          [](Host host, std::uint64_t line, tokgate_text message) {
            at_line(host, 0, [&](Collector& all, const Plugin& plugin) {
              all.warn(line, checked(message), &plugin);
            });
          },
      .reject =
          [](Host host, std::uint64_t line, tokgate_text cause, tokgate_text advice) {
            at_line(host, 0, [&](Collector& all, const Plugin& plugin) {
              all.reject({{all.name(), line},
                          without_secrets(checked(cause)),
                          std::string(checked(advice))},
                         plugin);
            });
          },
      .section =
          [](Host host, std::uint64_t line) {
            return at_line(host, 0, [&](Collector& all, const Plugin&) {
              return all.log_context().section_at(line);
            });
          },
      .previous_result =
          [](Host host) {
            return at_line(host, 0, [](Collector& all, const Plugin&) {
              return all.log_context().last_result();
            });
          },
      .arguments =
          [](Host host, std::uint64_t line) {
            return at_line(host, 0, [&](Collector& all, const Plugin& plugin) {
              const CommandLine* command = all.command_for(plugin, line);
              return command == nullptr ? tokgate_text{} : sdk::borrow(command->args);
            });
          },
      .generated_text =
          [](Host host, std::uint64_t first_line) {
            at_line(host, 0,
                    [&](Collector& all, const Plugin&) { all.generated_text(first_line); });
          },
      .note =
          [](Host host, std::uint64_t line, tokgate_text message) {
            at_line(host, 0, [&](Collector& all, const Plugin& plugin) {
              all.note(line, checked(message), plugin);
            });
          },
      .answer =
          [](Host host, std::uint64_t result, const tokgate_answer* answer) {
            const std::uint64_t line = answer == nullptr ? 0 : sized_copy(*answer).line;
            on_result(host, result, line,
                      [&](Collector& all) { all.answer(result, checked(answer)); });
          },
      .batch =
          [](Host host, const tokgate_value* array, std::size_t index) {
            return at_line(host, 0, [&](Collector& all, const Plugin&) {
              if (array == nullptr) throw AbiViolation("it passed an array at NULL");
              LargeJson* json = all.large_json();
              return json == nullptr ? nullptr : json->batch(*array, index);
            });
          },
      .file_name =
          [](Host host) {
            return at_line(host, 0, [](Collector& all, const Plugin&) {
              return sdk::borrow(sdk::file_name(all.name()));
            });
          },
  };
  return &table;
}

}  // namespace tokgate
