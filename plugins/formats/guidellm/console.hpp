// The tables on GuideLLM's console. Each has a row for every load level, in the same order.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tokgate/block.hpp"
#include "tokgate/engines/serving_fields.hpp"

namespace guidellm {

using namespace tokgate::sdk;

class Console {
 public:
  static constexpr std::array markers{"Benchmarks Info:", "Benchmarks Stats:", "Run Summary Info",
                                      "Request Latency Statistics", "Server Throughput Statistics"};

  explicit Console(Output out) : out_(out) {}

  Reply line(const Line& line) {
    const std::string_view text = line.text;
    for (std::size_t i = 0; i < markers.size(); ++i) {
      if (!contains(text, markers[i])) continue;
      // The markers are in printed order. The third begins a report in the later layout.
      if (i <= table_ || i == 2) finish();
      // Other tables come between its own, and their titles name no case.
      if (!levels_.empty()) out_.generated_text(levels_.front().first_line());
      table_ = i;
      columns_.clear();
      rows_ = 0;
      is_open_ = true;
      return Reply::continuing;
    }
    const bool is_rule = !text.empty() && text.find_first_not_of("|=-") == std::string_view::npos;
    is_open_ = is_open_ && (is_rule || contains(text, "|"));
    if (is_open_ && !is_rule) take_cells(line);
    return is_open_ ? Reply::continuing : Reply::ignored;
  }

  void finish() {
    const std::vector<Block> levels = std::exchange(levels_, {});
    const bool is_sweep = levels.size() > 2 && levels[1]["name"].text == "throughput";
    for (std::size_t i = 0; i < levels.size(); ++i) emit(levels[i], i + 1, is_sweep);
    is_damaged_ = false;
  }

 private:
  // Early versions print seconds under "Req Latency (ms)".
  static constexpr std::array fields{field::figure("metadata duration s", "duration_s"),
                                     field::figure("timings dur sec", "duration_s"),
                                     field::figure("requests made comp", "requests_ok"),
                                     field::figure("requests comp tot", "requests_ok"),
                                     field::figure("requests made err", "requests_failed"),
                                     field::figure("requests err tot", "requests_failed"),
                                     field::figure("prompt tok total comp", "input_tokens"),
                                     field::figure("input tokens comp tot", "input_tokens"),
                                     field::figure("output tok total comp", "output_tokens"),
                                     field::figure("output tokens comp tot", "output_tokens"),
                                     field::figure("request stats per second", "request_rps"),
                                     field::figure("requests per sec mean", "request_rps"),
                                     field::figure("input tokens per sec mean", "input_tps"),
                                     field::figure("out tok/sec mean", "output_tps"),
                                     field::figure("output tokens per sec mean", "output_tps"),
                                     field::figure("tot tok/sec mean", "total_tps"),
                                     field::figure("total tokens per sec mean", "total_tps"),
                                     field::latency("req latency sec {}", "e2e_ms", 1000),
                                     field::latency("req latency ms {}", "e2e_ms", 1000),
                                     field::latency("request latency sec {}", "e2e_ms", 1000),
                                     field::latency("ttft ms {}", "ttft_ms"),
                                     field::latency("itl ms {}", "tpot_ms")};

  // A heading over several columns ends in one bar for each.
  void take_cells(const Line& line) {
    std::string_view text = line.text;
    const bool has_borders = text.starts_with('|');
    if (has_borders)
      text = text.substr(1, text.size() - (text.ends_with('|') && text.size() > 1 ? 2 : 1));
    std::vector<std::string> cells;
    for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
      end = std::min(text.find('|', start), text.size());
      std::string cell(start == end && !cells.empty() ? cells.back()
                                                      : trim(text.substr(start, end - start)));
      cells.push_back(std::move(cell));
    }
    const bool is_row = std::any_of(cells.begin(), cells.end(), [](const std::string& cell) {
      return !cell.empty() && is_digit(cell.front());
    });
    if (!is_row && rows_ == 0) return take_heading(cells);
    if (rows_ == levels_.size()) levels_.emplace_back(out_).set("name", cells[0], line.number);
    Block& level = levels_[rows_++];
    if (cells.size() != columns_.size() || line.unterminated) {
      is_damaged_ = true;
      return;
    }
    for (std::size_t i = 1; i < cells.size(); ++i)
      level.set(columns_[i], take_apart(cells[i]).number, line.number);
  }

  void take_heading(const std::vector<std::string>& cells) {
    columns_.resize(std::max(columns_.size(), cells.size()));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      std::string word = cells[i] == "Mdn" ? "median" : lowercase(cells[i]);
      std::erase_if(word, [](char c) { return c == '(' || c == ')'; });
      columns_[i].append(columns_[i].empty() || word.empty() ? "" : " ").append(word);
    }
  }

  // Hides figures that are rounded too coarsely to compare: 0.5 s may become 0.6 with no change.
  struct Precise {
    const Block& level;

    friend Cell cell(const Precise& source, std::string_view label) {
      const Cell found = source.level[label];
      const bool is_count = contains(label, " comp") || contains(label, " err");
      const double steps = found.number() * std::pow(10, decimals_of(found.text));
      return is_count || steps >= 50 ? found : Cell();
    }
  };

  void emit(const Block& level, std::size_t position, bool is_sweep) const {
    const Result result = summarise(out_, level.first_line(), Precise{level}, fields);
    const std::string_view strategy = before(level["name"].text, "@");
    const std::string_view load = after(level["name"].text, "@");
    result.dimension("strategy", strategy);
    if (is_sweep || load.empty()) {
      result.dimension("position", std::to_string(position));
    } else {
      result.dimension(strategy == "concurrent" ? "concurrency" : "request_rate",
                       setting_text(load));
    }
    mark_unprinted(result, {"*_ms.*", "request_rps", "duration_s", "input_tps"});
    // Some versions count only the tokens of the requests that failed.
    const double succeeded = level["input tokens comp tot"].number();
    result.measure("success_ratio",
                   {.value = succeeded / (succeeded + level["input tokens err tot"].number())});
    for (const char* rate : {"out tok/sec mean", "output tokens per sec mean"}) {
      if (level[rate]) serving::check_rates(result, {.output_rate = level[rate]});
    }
    if (!level["out tok/sec mean"] && !level["output tokens per sec mean"])
      result.invalid("its tables end before its rates");
    if (is_damaged_) result.invalid("a row of its tables is cut off or garbled");
  }

  Output out_;
  std::vector<Block> levels_;
  std::vector<std::string> columns_;
  std::size_t table_ = 0;
  std::size_t rows_ = 0;
  bool is_open_ = false;
  bool is_damaged_ = false;
};

}  // namespace guidellm
