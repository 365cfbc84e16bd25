#include "verify/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "base/text.hpp"
#include "read/derive.hpp"

namespace tokgate {
namespace {

// Nothing is freed, so that a plugin which kept a pointer reads nonsense and doesn't crash.
class BriefLender : public PieceSink {
 public:
  explicit BriefLender(PieceSink& sink) : sink_(sink) {}

  void line(const Line& line) override {
    sink_.line({lent(line.text), line.number, line.unterminated});
    take_back();
  }
  bool record(const Framing& framing, const tokgate_value& value) override {
    const bool claimed = sink_.record(framing, lent(value));
    take_back();
    return claimed;
  }
  void rowless_table(std::uint64_t line) override { sink_.rowless_table(line); }
  void broken_row(std::uint64_t header_line, std::uint64_t line) override {
    sink_.broken_row(header_line, line);
  }
  void broken_json(std::uint64_t line, const tokgate_value& remains) override {
    sink_.broken_json(line, remains);
  }
  void unclosed_array(std::uint64_t line) override { sink_.unclosed_array(line); }
  void incomplete(std::uint64_t line, std::string_view reason) override {
    sink_.incomplete(line, reason);
  }
  void warn(std::uint64_t line, std::string message) override { sink_.warn(line, message); }

 private:
  std::string_view lent(std::string_view text) {
    return std::string_view(texts_.emplace_back(text).append("77")).substr(0, text.size());
  }

  tokgate_value& lent(const tokgate_value& value) {
    tokgate_value& copy = values_.emplace_back(value);
    copy.key = sdk::borrow(lent(sdk::view(value.key)));
    copy.text = sdk::borrow(lent(sdk::view(value.text)));
    const tokgate_value** link = &copy.first;
    for (const tokgate_value* member = value.first; member != nullptr; member = member->next) {
      tokgate_value& added = lent(*member);
      *link = &added;
      link = &added.next;
    }
    return copy;
  }

  void take_back() {
    for (; spoiled_texts_ < texts_.size(); ++spoiled_texts_)
      std::fill(texts_[spoiled_texts_].begin(), texts_[spoiled_texts_].end(), '?');
    for (; spoiled_values_ < values_.size(); ++spoiled_values_) values_[spoiled_values_] = {};
  }

  PieceSink& sink_;
  std::deque<std::string> texts_;
  std::deque<tokgate_value> values_;
  std::size_t spoiled_texts_ = 0;
  std::size_t spoiled_values_ = 0;
};

void feed(std::string_view content, const Manner& manner, const BlockSink& sink) {
  // The first block tells the encoding and the kind of line end. A file's always holds a line.
  std::size_t at = std::min(content.find('\n'), content.size() - 1) + 1;
  constexpr std::size_t interludes = 64;
  const std::size_t size = manner.interlude ? content.size() / interludes + 1 : manner.block_size;
  for (std::string_view block = content.substr(0, at); !block.empty(); at += block.size()) {
    sink(block);
    if (manner.interlude) manner.interlude();
    block = content.substr(at, size);
  }
}

std::vector<std::string> statements_of(const Trial& trial) {
  std::vector<std::string> all;
  if (trial.refusal) all.push_back(fmt::format("the error '{}'", trial.refusal->what()));
  for (const Result& result : trial.reading.results) {
    const std::string place = fmt::format(" in line {}", result.source.line);
    all.push_back(fmt::format("a result of {}{}", result.id.format, place));
    for (const Fields* fields : {&result.id.dimensions, &result.environment}) {
      for (const auto& [key, value] : *fields)
        all.push_back(fmt::format("{}={}{}", key, value, place));
    }
    for (const auto& [name, figure] : result.metrics) {
      all.push_back(fmt::format("{} {}{}", name, figure.value, place));
      all.push_back(fmt::format("{} with n {} and deviation {} from line {}", name, figure.n,
                                figure.stddev.value_or(0), figure.line));
      for (const double sample : figure.samples)
        all.push_back(fmt::format("the sample {} of {}{}", sample, name, place));
    }
    for (const Curve& curve : result.curves) {
      for (std::size_t i = 0; i < curve.x.size(); ++i)
        all.push_back(fmt::format("{} {} at {} {}{}", curve.metric, curve.y[i], curve.axis,
                                  curve.x[i], place));
    }
    if (!result.invalid.empty())
      all.push_back(fmt::format("an invalid run{}: {}", place, result.invalid));
  }
  for (const Warning& warning : trial.reading.warnings)
    all.push_back(fmt::format("the warning '{}' in line {}", warning.message, warning.source.line));
  all.emplace_back("nothing more");
  return all;
}

}  // namespace

Trial run_trial(const Sample& sample, const Manner& manner, const Formats& formats,
                const Plugins& plugins) {
  try {
    Dispatcher dispatcher({sample.name, sample.name, {}}, formats, nullptr);
    BriefLender lender(dispatcher);
    const BlockSource source = [&](const BlockSink& sink) {
      if (!sample.content.empty()) feed(sample.content, manner, sink);
    };
    PieceSink& sink = manner.lends_briefly ? static_cast<PieceSink&>(lender) : dispatcher;
    Reading reading = dispatcher.finish(read_pieces(sample.name, source, sink));
    derive_metrics(reading.results, plugins);
    return {std::move(reading), {}};
  } catch (const PluginFault&) {
    throw;
  } catch (const Error& error) {
    return {{}, error};
  }
}

std::string difference(const Trial& first, const Trial& second) {
  const std::vector<std::string> a = statements_of(first);
  const std::vector<std::string> b = statements_of(second);
  const auto [one, other] = std::mismatch(a.begin(), a.end(), b.begin(), b.end());
  return one == a.end() || other == b.end() ? "" : fmt::format("{} in place of {}", *other, *one);
}

}  // namespace tokgate
