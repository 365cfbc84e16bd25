// What llama-sweep-bench and llama-batched-bench print: a line of settings and a table, or JSONL.
// A row is a result: a point on a curve, not a repetition.
#pragma once

#include <cmath>
#include <map>
#include <span>
#include <string>
#include <utility>

#include "tokgate/engines/llama_log.hpp"
#include "tokgate/engines/llama_settings.hpp"
#include "tokgate/fields.hpp"

namespace tokgate::sdk {

class LlamaGrid {
 public:
  static constexpr auto markers =
      concat(LlamaLog::markers, std::array{"n_kv_max = ", "llama_decode() failed"});

  /// The two tools differ in the column B, and in what N_KV means: `own` has that part.
  LlamaGrid(Output out, bool batched, std::span<const Field> own)
      : out_(out), log_(out), batched_(batched), own_(own) {}

  Reply line(const Line& line) {
    if (contains(line.text, "llama_decode() failed") && std::exchange(has_rows_, false))
      out_.warn(line.number, "the benchmark gave up here, so its remaining rows are missing");
    const std::size_t start = line.text.find("n_kv_max = ");
    if (start == std::string_view::npos) return claimed_if(log_.read(line));
    announced_.clear();
    for (const std::string_view setting : split(line.text.substr(start), ",")) {
      announced_.emplace(before(setting, "="), after(setting, "="));
    }
    return Reply::claimed;
  }

  bool header(Value columns) {
    if (!columns["S_TG t/s"].exists()) return false;
    settings_ = std::exchange(announced_, {});
    log_.settle(columns.line());
    return is_my_table(columns);
  }

  bool row(Value row) {
    if (!is_my_table(row)) return false;
    for (const char* size : {"PP", "TG", "N_KV", "B"}) {
      if (row[size].exists() && std::isnan(out_.count(row[size].text(), row.line()))) return true;
    }
    emit(row);
    return true;
  }

  bool json(Value record) {
    if (!record["speed_tg"].exists() || !record["n_kv_max"].exists()) return false;
    if (record["pl"].exists() != batched_) return false;
    // Only the first row of a process can tell whose start-up that was.
    if (log_.is_fresh() || out_.section(record.line()) != section_) log_.settle(record.line());
    section_ = out_.section(record.line());
    settings_.clear();
    for (const Value member : record) {
      const std::string_view key = member.key();
      if (!is_among(key, {"pp", "tg", "pl", "n_kv", "t", "t_pp", "t_tg"}) &&
          !key.starts_with("speed") && !is_llama_memory(key))
        settings_.emplace(key, member.text());
    }
    emit(record);
    return true;
  }

 private:
  // clang-format off
  static constexpr std::array common{
      field::dimension("PP", "pp"),             field::dimension("pp", "pp"),
      field::dimension("TG", "tg"),             field::dimension("tg", "tg"),
      field::figure("S_PP t/s", "prefill_tps"), field::figure("speed_pp", "prefill_tps"),
      field::figure("S_TG t/s", "decode_tps"),  field::figure("speed_tg", "decode_tps")};
  // clang-format on

  bool is_my_table(Value row) const {
    return row["N_KV"].exists() && row["S_PP t/s"].exists() && row["S_TG t/s"].exists() &&
           row["B"].exists() == batched_;
  }

  void emit(Value row) {
    const Result result = out_.begin(row.line(), log_.model().empty() ? TOKGATE_RESULT_UNNAMED : 0);
    for (const auto& [key, value] : settings_)
      result.dimension(llama_setting_name(key), setting_text(value));
    result.dimension("model", log_.model());
    log_.describe(result);
    fill(out_, result, row, common);
    fill(out_, result, row, own_);
    sample_llama_memory(result, row);
    has_rows_ = true;
  }

  Output out_;
  LlamaLog log_;
  bool batched_;
  std::span<const Field> own_;
  std::map<std::string, std::string> announced_;
  std::map<std::string, std::string> settings_;
  std::uint64_t section_ = 0;
  bool has_rows_ = false;
};

}  // namespace tokgate::sdk
