#include "verify/verify.hpp"

#include <fmt/format.h>

#include <set>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "model/selector.hpp"
#include "read/derive.hpp"
#include "verify/inputs.hpp"
#include "verify/trial.hpp"

namespace tokgate {
namespace {

std::string descriptor_flaw(const Plugin& plugin) {
  if (!is_plugin_name(plugin.path))
    return "in a folder it would be passed over. End its name with .so";
  if (plugin.version.empty()) return "it has no version";
  if (sdk::contains(plugin.summary, "\n")) return "its summary has more than one line";
  for (const auto& entry : plugin.metrics) {
    if (entry.first.find_first_of("*?\n") != npos)
      return fmt::format("a policy can't name its metric '{}'", entry.first);
  }
  if (!plugin.format) return {};
  const std::uint32_t pieces = plugin.format->pieces;
  if (pieces == 0) return "it takes no kind of piece, so nothing is ever offered to it";
  if (pieces == TOKGATE_PIECE_LINE && plugin.markers.empty())
    return "it takes only lines and has no marker, so nothing is ever offered to it";
  if ((pieces & TOKGATE_PIECE_LINE) == 0 && !plugin.markers.empty())
    return "it has markers, but takes no lines";
  return {};
}

Check graded(const char* name, const std::string& flaw, const std::string& summary) {
  return {name, flaw.empty() ? Grade::ok : Grade::failed, flaw.empty() ? summary : flaw};
}

// Runs the checks. A format plugin is tested alone, and a metric plugin on what all formats read.
class Examiner {
 public:
  Examiner(const Plugin& plugin, const Plugins& plugins, std::span<const Sample> samples)
      : plugin_(plugin),
        plugins_(plugins),
        samples_(samples),
        formats_(formats_of(plugins,
                            plugin.format ? std::vector{plugin.id} : std::vector<std::string>(),
                            Unchosen::absent)) {
    for (const Sample& sample : samples) firsts_.push_back(run(sample));
  }

  Check samples() const {
    std::size_t results = 0;
    std::vector<Warning> warnings;
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      const Trial& trial = firsts_[i];
      if (trial.refusal)
        return {"samples", Grade::failed, placed(trial.refusal->source(), trial.refusal->what())};
      if (trial.reading.results.empty())
        return {"samples", Grade::failed,
                samples_[i].name + " gives no result. `tokgate show --explain` tells why"};
      results += trial.reading.results.size();
      append_range(warnings, trial.reading.warnings);
    }
    const std::vector<std::string> names = own_metrics();
    std::string summary = fmt::format("{}, with {}", counted(results, "result"), some_of(names, 6));
    if (!warnings.empty()) {
      summary += fmt::format("; and {}, such as {}", counted(warnings.size(), "warning"),
                             placed(warnings.front().source, warnings.front().message));
    }
    return graded("samples", metric_flaw(names), summary);
  }

  // Metrics that no plugin declares, or no sample gives. Either may be a typo, but fails nothing:
  // samples needn't show every metric, and an input may name its own.
  std::vector<Check> doubts() const {
    const std::vector<std::string> given = own_metrics();
    std::vector<std::string> undeclared = given;
    std::erase_if(undeclared,
                  [&](const std::string& name) { return plugins_.metrics.contains(name); });
    std::vector<std::string> unseen = plugin_.metric_names;
    std::erase_if(unseen, [&](const std::string& glob) {
      return glob == "*" || std::ranges::any_of(given, [&](const std::string& name) {
               return glob_matches(glob, name);
             });
    });
    std::vector<Check> doubts;
    if (!undeclared.empty()) {
      doubts.push_back(
          {"metrics", Grade::doubtful,
           fmt::format("no plugin declares {}: check the spelling, or give a unit and a direction",
                       some_of(undeclared, 6))});
    }
    if (!unseen.empty()) {
      doubts.push_back(
          {"metrics", Grade::doubtful,
           fmt::format("no sample gives {}: check its markers, patterns or keys, or add a sample",
                       some_of(unseen, 6))});
    }
    return doubts;
  }

  Check determinism() {
    std::string flaw =
        changed_by({}, "read again", "Keep state in the reader, and use no clock or random number");
    if (flaw.empty() && plugin_.format) {
      const Sample other = another_run(samples_.front());
      flaw =
          changed_by({.between_blocks = [&] { run(other); }}, "read while another reader is open",
                     "Keep state in the reader, not in globals");
    }
    return graded("deterministic", flaw,
                  plugin_.format ? "the same when read again, and with two readers open"
                                 : "the same when derived again");
  }

  Check blocks() {
    const char* advice =
        "A text has no NUL at its end, and is borrowed for one call: copy what you keep";
    std::string flaw =
        changed_by({.overwrites_pieces = true}, "from a buffer that is reused", advice);
    for (const std::size_t size : {1U, 2U, 7U, 61U, 4096U}) {
      if (flaw.empty())
        flaw = changed_by({.block_size = size}, "in blocks of " + counted(size, "byte"), advice);
    }
    return graded("blocks", flaw,
                  "the same in blocks of 1 to 4096 bytes, and from a buffer that is reused");
  }

  Check damage() {
    constexpr std::size_t bytes_of_cuts = 2 << 20;
    std::size_t count = 0;
    const SampleSink survive = [&](const Sample& damaged) {
      run(damaged);
      ++count;
    };
    for (const Sample& sample : samples_) {
      cut_versions(sample, bytes_of_cuts / samples_.size(), survive);
      garbled_versions(sample, survive);
    }
    return {"cut input", Grade::ok, fmt::format("survived {} cut or garbled versions", count)};
  }

  Check foreign() {
    const std::vector<Sample> marked = marker_inputs(plugin_);
    for (const Sample& input : marked) run(input);
    const std::vector<Sample> inputs = foreign_inputs();
    for (const Sample& input : inputs) {
      const Trial trial = run(input);
      if (plugin_.format && (trial.refusal || !trial.reading.results.empty())) {
        return {
            "foreign input", Grade::failed,
            fmt::format(
                "it {} {}, as it will other tools' output. Make its markers or its tests stricter",
                trial.refusal ? "rejects" : "finds a result in", input.name)};
      }
    }
    const auto derived = [&] {
      Trial trial{{odd_results(plugins_.metrics), {}}, {}};
      derive_metrics(trial.reading.results, plugins_);
      return trial;
    };
    const Trial first = derived();
    const std::string changed = difference(first, derived());
    return graded("foreign input",
                  changed.empty() ? "" : "from the same made-up results it derives " + changed,
                  fmt::format("survived {} made-up inputs", inputs.size() + marked.size() + 1));
  }

 private:
  Trial run(const Sample& sample, const TrialOptions& options = {}) {
    return run_trial(sample, options, formats_, plugins_);
  }

  std::string changed_by(const TrialOptions& options, const std::string& how, const char* advice) {
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      const std::string changed = difference(firsts_[i], run(samples_[i], options));
      if (!changed.empty())
        return fmt::format("{}, {}, gives {}. {}", samples_[i].name, how, changed, advice);
    }
    return {};
  }

  std::vector<std::string> own_metrics() const {
    std::set<std::string> metrics;
    for (const Trial& trial : firsts_) {
      for (const Result& result : trial.reading.results) {
        for (const auto& entry : result.metrics) {
          if (is_own(entry.first)) metrics.insert(entry.first);
        }
      }
    }
    return {metrics.begin(), metrics.end()};
  }

  bool is_own(const std::string& metric) const {
    const std::vector<std::string>& listed = plugin_.metric_names;
    if (plugin_.metrics.contains(metric) || contains(listed, metric)) return true;
    return plugin_.format && std::ranges::none_of(plugins_.all, [&](const Plugin& other) {
             return (other.derive != nullptr || other.listener) && other.metrics.contains(metric);
           });
  }

  std::string metric_flaw(const std::vector<std::string>& metrics) const {
    if (metrics.empty() && !plugin_.format) return "no result has a metric of this plugin";
    const std::vector<std::string>& globs = plugin_.metric_names;
    for (const std::string& metric : metrics) {
      if (!globs.empty() && !plugin_.metrics.contains(metric) && !matches_any(globs, metric))
        return fmt::format("it gives {}, which its metric_names lack", metric);
    }
    return {};
  }

  const Plugin& plugin_;
  const Plugins& plugins_;
  std::span<const Sample> samples_;
  Formats formats_;
  std::vector<Trial> firsts_;
};

}  // namespace

std::vector<Check> verify(const Plugin& plugin, const Plugins& plugins,
                          std::span<const Sample> samples) {
  std::vector<Check> checks{
      graded("descriptor", descriptor_flaw(plugin),
             fmt::format("needs ABI {0}.{1}, and this tokgate has {0}.{2}", TOKGATE_ABI_MAJOR,
                         plugin.abi_minor, TOKGATE_ABI_MINOR))};
  if (!plugin.format && plugin.metrics.empty()) {
    checks.push_back(
        {"samples", Grade::skipped, "it reads nothing itself. Verify a YAML file that it serves"});
    return checks;
  }
  Examiner examiner(plugin, plugins, samples);
  if (samples.empty()) {
    checks.push_back(
        {"samples", Grade::skipped,
         "add a SAMPLE to the command, to check its results whole, in blocks and cut"});
  } else {
    checks.push_back(examiner.samples());
    if (checks.back().grade == Grade::ok) append_range(checks, examiner.doubts());
    checks.push_back(examiner.determinism());
    // A plugin that never agrees with itself would fail this for the same reason.
    if (plugin.format && checks.back().grade == Grade::ok) checks.push_back(examiner.blocks());
    checks.push_back(examiner.damage());
  }
  checks.push_back(examiner.foreign());
  return checks;
}

}  // namespace tokgate
