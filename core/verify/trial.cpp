#include "verify/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "base/text.hpp"
#include "read/derive.hpp"

namespace tokgate {
namespace {

// Gives plugins a copy of each piece, and overwrites it when the call returns. Nothing is freed, so
// that a plugin which kept a pointer reads nonsense and doesn't crash.
class OverwritingDispatcher : public Dispatcher {
 public:
  using Dispatcher::Dispatcher;

  void line(const Line& line) override {
    const std::size_t texts = texts_.size();
    Dispatcher::line({copy_of(line.text), line.number, line.unterminated});
    overwrite_from(texts, values_.size());
  }
  bool record(const Framing& framing, const tokgate_value& value) override {
    const std::size_t texts = texts_.size();
    const std::size_t values = values_.size();
    const bool claimed = Dispatcher::record(framing, copy_of(value));
    overwrite_from(texts, values);
    return claimed;
  }

 private:
  std::string_view copy_of(std::string_view text) {
    return std::string_view(texts_.emplace_back(text).append("77")).substr(0, text.size());
  }

  tokgate_value& copy_of(const tokgate_value& value) {
    tokgate_value& copy = values_.emplace_back(value);
    copy.key = sdk::borrow(copy_of(sdk::view(value.key)));
    copy.text = sdk::borrow(copy_of(sdk::view(value.text)));
    const tokgate_value** link = &copy.first;
    for (const tokgate_value* member = value.first; member != nullptr; member = member->next) {
      tokgate_value& added = copy_of(*member);
      *link = &added;
      link = &added.next;
    }
    return copy;
  }

  // Earlier copies may still be in use: a notebook's lines come during the call for the notebook.
  void overwrite_from(std::size_t text, std::size_t value) {
    for (; text < texts_.size(); ++text) std::fill(texts_[text].begin(), texts_[text].end(), '?');
    for (; value < values_.size(); ++value) values_[value] = {};
  }

  std::deque<std::string> texts_;
  std::deque<tokgate_value> values_;
};

void feed(std::string_view content, const TrialOptions& options, const BlockSink& sink) {
  // The first block tells the encoding and the kind of line end. A file's always holds a line.
  std::size_t at = std::min(content.find('\n'), content.size() - 1) + 1;
  constexpr std::size_t blocks = 64;
  const std::size_t size =
      options.between_blocks ? content.size() / blocks + 1 : options.block_size;
  for (std::string_view block = content.substr(0, at); !block.empty(); at += block.size()) {
    sink(block);
    if (options.between_blocks) options.between_blocks();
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

Trial run_trial(const Sample& sample, const TrialOptions& options, const Formats& formats,
                const Plugins& plugins) {
  try {
    const RunFile file{sample.name, sample.name, {}};
    const std::unique_ptr<Dispatcher> dispatcher =
        options.overwrites_pieces ? std::make_unique<OverwritingDispatcher>(file, formats, nullptr)
                                  : std::make_unique<Dispatcher>(file, formats, nullptr);
    const BlockSource source = [&](const BlockSink& sink) {
      if (!sample.content.empty()) feed(sample.content, options, sink);
    };
    Reading reading = dispatcher->finish(read_pieces(sample.name, source, *dispatcher));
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
