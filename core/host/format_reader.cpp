#include "host/format_reader.hpp"

#include <stdexcept>

#include "host/scrub.hpp"
#include "tokgate/text.hpp"

namespace tokgate {

using sdk::view;

FormatReader::FormatReader(const Plugin& plugin, Collector& collector)
    : Call(plugin, TOKGATE_OUTPUT_V1, output_table()),
      format_(plugin.format.value()),
      collector_(collector),
      at_{collector.name()} {}

FormatReader::~FormatReader() {
  if (state_ != nullptr && format_.close != nullptr) format_.close(state_);
}

bool FormatReader::offer(const tokgate_piece& piece) {
  if ((format_.pieces & piece.kind) == 0) return false;
  at_.line = piece.line;
  if (state_ == nullptr) {
    state_ = format_.open(host());
    check(state_ == nullptr ? TOKGATE_FAULT : TOKGATE_OK, at_);
  }
  const std::int32_t reply = format_.read(state_, &piece);
  check(reply, at_);
  if (piece.kind == TOKGATE_PIECE_LINE || (reply & TOKGATE_AWAKE) != 0)
    awake_ = (reply & TOKGATE_AWAKE) != 0;
  return (reply & TOKGATE_CLAIMED) != 0;
}

void FormatReader::finish() {
  if (state_ != nullptr && format_.finish != nullptr) check(format_.finish(state_), at_);
}

template <typename Service>
auto FormatReader::with_results(const tokgate_host* host, Service service) noexcept {
  return serve<FormatReader>(host, [&](FormatReader& self) {
    try {
      return service(self.collector_, self.plugin());
    } catch (const std::out_of_range&) {
      self.misbehaved("it named a result that it hasn't begun", self.at_);
    }
  });
}

const tokgate_output_v1* FormatReader::output_table() {
  using Host = const tokgate_host*;
  static const tokgate_output_v1 table{
      .size = sizeof(tokgate_output_v1),
      .begin =
          [](Host host, std::uint64_t line, std::uint32_t flags) {
            return with_results(host, [&](Collector& all, const Plugin& plugin) {
              return all.begin(plugin, line, flags);
            });
          },
      .set =
          [](Host host, std::uint64_t result, std::uint32_t what, tokgate_text key,
             tokgate_text value) {
            with_results(host, [&](Collector& all, const Plugin&) {
              all.set(result, what, view(key), view(value));
            });
          },
      .sample =
          [](Host host, std::uint64_t result, tokgate_text metric, double value,
             std::uint64_t line) {
            with_results(host, [&](Collector& all, const Plugin&) {
              all.sample(result, view(metric), value, line);
            });
          },
      .measure =
          [](Host host, std::uint64_t result, const tokgate_measurement* figures) {
            with_results(host, [&](Collector& all, const Plugin&) {
              if (figures != nullptr) all.measure(result, sized_copy(*figures));
            });
          },
      .point =
          [](Host host, std::uint64_t result, tokgate_text metric, tokgate_text axis, double x,
             double y) {
            with_results(host, [&](Collector& all, const Plugin&) {
              all.point(result, view(metric), view(axis), x, y);
            });
          },
      .warn =
          [](Host host, std::uint64_t line, tokgate_text message) {
            with_results(host,
                         [&](Collector& all, const Plugin&) { all.warn(line, view(message)); });
          },
      .reject =
          [](Host host, std::uint64_t line, tokgate_text cause, tokgate_text advice) {
            with_results(host, [&](Collector& all, const Plugin&) {
              throw Error({all.name(), line}, without_secrets(view(cause)),
                          std::string(view(advice)));
            });
          },
      .section =
          [](Host host, std::uint64_t line) {
            return with_results(host, [&](Collector& all, const Plugin&) {
              return all.captions().section_at(line);
            });
          },
      .previous_result =
          [](Host host) {
            return with_results(
                host, [](Collector& all, const Plugin&) { return all.captions().last_result(); });
          },
      .arguments =
          [](Host host, std::uint64_t line) {
            return with_results(host, [&](Collector& all, const Plugin& plugin) {
              const CommandLine* command = all.command_for(plugin, line);
              return command == nullptr ? tokgate_text{} : sdk::borrow(command->args);
            });
          },
      .generated_text =
          [](Host host, std::uint64_t first_line) {
            with_results(host,
                         [&](Collector& all, const Plugin&) { all.generated_text(first_line); });
          },
  };
  return &table;
}

}  // namespace tokgate
