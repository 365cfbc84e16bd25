// ik_llama.cpp's llama-sweep-bench table. A row is a result: a point on a curve, not a repetition.
#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "tokgate/engines/llama_log.hpp"
#include "tokgate/format.hpp"

namespace {

using namespace tokgate::sdk;

// llama-bench's names, so that one `where` fits both tools.
std::string_view setting_name(std::string_view printed) {
  if (printed == "flash_attn") return "fa";
  if (printed == "n_gpu_layers") return "ngl";
  if (printed == "n_threads") return "threads";
  if (printed == "n_threads_batch") return "threads_batch";
  return printed;
}

class SweepBench {
 public:
  static constexpr auto markers = concat(LlamaLog::markers, std::array{"n_kv_max = "});
  static constexpr std::array programs{"llama-sweep-bench"};

  explicit SweepBench(Output out) : out_(out), log_(out) {}

  Reply line(const Line& line) {
    const std::size_t start = line.text.find("n_kv_max = ");
    if (start == std::string_view::npos) return claimed_if(log_.read(line));
    announced_.clear();
    for (const std::string_view setting : split(line.text.substr(start), ",")) {
      announced_.emplace(setting_name(before(setting, "=")), after(setting, "="));
    }
    return Reply::claimed;
  }

  bool header(Value columns) {
    if (!columns["S_TG t/s"].exists()) return false;
    settings_ = std::exchange(announced_, {});
    log_.settle(columns.line());
    return is_mine(columns);
  }

  bool row(Value row) {
    if (!is_mine(row)) return false;
    const std::uint64_t line = row.line();
    const double pp = out_.count(row["PP"].text(), line);
    const double tg = out_.count(row["TG"].text(), line);
    const double depth = out_.count(row["N_KV"].text(), line);
    if (std::isnan(pp + tg + depth)) return true;

    const Result result = out_.begin(line, log_.model().empty() ? TOKGATE_RESULT_UNNAMED : 0);
    for (const auto& [key, value] : settings_) result.dimension(key, value);
    result.dimension("model", log_.model());
    result.dimension("pp", spell(pp));
    result.dimension("tg", spell(tg));
    result.dimension("depth", spell(depth));
    log_.describe(result);
    result.sample("prefill_tps", out_.number(row["S_PP t/s"].text(), line), line);
    result.sample("decode_tps", out_.number(row["S_TG t/s"].text(), line), line);
    return true;
  }

 private:
  // With a column B it is llama-batched-bench, whose rates are totals over a batch.
  static bool is_mine(Value row) {
    return row["N_KV"].exists() && row["S_PP t/s"].exists() && row["S_TG t/s"].exists() &&
           !row["B"].exists();
  }

  Output out_;
  LlamaLog log_;
  std::map<std::string, std::string> announced_;
  std::map<std::string, std::string> settings_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<SweepBench>("llama-sweep-bench", TOKGATE_VERSION,
                                   "llama-sweep-bench tables: speed at each context depth");
}
