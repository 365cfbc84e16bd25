#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "context/log_context.hpp"
#include "host/call.hpp"
#include "input/large_json.hpp"
#include "input/run_files.hpp"
#include "model/samples.hpp"
#include "read/crashes.hpp"
#include "read/hearing.hpp"
#include "read/trace.hpp"

namespace tokgate {

struct Reading {
  std::vector<Result> results;
  std::vector<Warning> warnings;
  std::uint64_t unowned_damage = 0;  ///< The line of a crash or a cut that no result answers for.
  bool has_muted_results = false;
  bool sets_formats = false;  ///< A plugin said itself which format a result has.
};

/// Plugins whose results and complaints are thrown away. They read so that their tools' lines don't
/// pass for titles, which would rename the other plugins' cases.
using Muted = std::set<const Plugin*>;

/// Gathers what the format plugins read in one input.
class Collector {
 public:
  /// `trace` may be null.
  Collector(const RunFile& file, const Catalog& metrics, const Muted& muted,
            const Audience& audience, LogContext& log_context, Trace* trace);

  const std::string& name() const { return name_; }
  std::size_t results() const { return open_.size(); }
  LogContext& log_context() { return log_context_; }
  Crashes& crashes() { return crashes_; }

  /// Calls `action` once, when so many results have begun and another begins.
  void after(std::size_t results, std::function<void()> action) {
    milestone_ = results;
    at_milestone_ = std::move(action);
  }
  /// Only to learn whether the input is past the limit on results. None is kept, so a handle is
  /// good for nothing.
  void count_only() { is_counting_ = true; }
  bool is_counting() const { return is_counting_; }

  /// For the results that begin from now on.
  void set_layout(const char* layout) { layout_ = layout; }
  void set_outer_dimensions(const Fields* dimensions) { outer_dimensions_ = dimensions; }
  /// Null unless the current piece has long arrays.
  LargeJson* large_json() const { return large_json_; }
  void set_large_json(LargeJson* json) { large_json_ = json; }

  /// Returns a handle for the calls below.
  std::uint64_t begin(const Plugin& plugin, std::uint64_t line, std::uint32_t flags);
  /// Throws AbiViolation unless `plugin` began that result.
  void require_owner(std::uint64_t handle, const Plugin& plugin);
  void set(std::uint64_t handle, std::uint32_t what, std::string_view key, std::string_view value);
  void sample(std::uint64_t handle, std::string_view metric, double value, std::uint64_t line);
  void measure(std::uint64_t handle, const tokgate_measurement& figures);
  void point(std::uint64_t handle, std::string_view metric, std::string_view axis, double x,
             double y);
  void answer(std::uint64_t handle, const tokgate_answer& answer);
  /// `plugin` is null for the host's own.
  void warn(std::uint64_t line, std::string_view message, const Plugin* plugin = nullptr);
  /// Throws it, unless the plugin is muted.
  void reject(Error error, const Plugin& plugin) const;
  void note(std::uint64_t line, std::string_view message, const Plugin& plugin);

  void generated_text(std::uint64_t first_line);

  /// The command above `line`, if it can have printed the format of `plugin`.
  const CommandLine* command_for(const Plugin& plugin, std::uint64_t line) const;

  /// The first line at or below `line` that is inside a result; 0 if there is none.
  std::uint64_t result_from(std::uint64_t line) const;
  /// Makes the run invalid that the damage at `line` belongs to: the result above it, of `plugin`
  /// unless that is null. Where there is none under the same command line and title, `plugin` gets
  /// a new one, or else the nearest takes the blame.
  void blame(std::uint64_t line, const Plugin* plugin, std::string_view reason);

  /// Results in the order of their lines.
  Reading finish();

 private:
  struct Sampled {
    std::string metric;
    const MetricInfo* info = nullptr;
    Samples samples;
    std::uint64_t line = 0;
  };
  struct Open {
    Result result;
    std::vector<Sampled> sampled;
    const Plugin* plugin = nullptr;
    bool complete = false;
    std::uint64_t last_line = 0;  ///< Of its figures.
    std::unique_ptr<Hearing> hearing{};
  };

  // Nearly every call is about the latest, and a deque is slow to index.
  Open& open(std::uint64_t handle) { return handle == begun_ ? open_.back() : open_[handle - 1]; }
  struct LastValue {
    std::string given_key;
    bool is_secret;
    std::string key;
    std::string given{};
    std::string cleaned{};
  };

  void put_cleaned(Result& result, bool is_dimension, std::string_view key, std::string_view value);
  void note_unmeasured(const Open& entry, std::string_view metric, double value,
                       std::uint64_t line);
  void warn_of_silent_commands();
  void tell_sections_apart();

  std::string name_;
  std::string file_name_;
  const Catalog& metrics_;
  const Muted& muted_;
  const Audience& audience_;
  std::size_t room_for_text_ = 16 << 20;
  const Fields* outer_dimensions_ = nullptr;
  LargeJson* large_json_ = nullptr;
  LogContext& log_context_;
  Crashes crashes_;
  Trace* trace_;
  const char* layout_ = "text";
  std::deque<Open> open_;
  std::size_t begun_ = 0;
  bool is_counting_ = false;
  std::size_t milestone_ = 0;
  std::function<void()> at_milestone_;
  std::unordered_map<std::string_view, std::unique_ptr<LastValue>> last_dimensions_;
  std::unordered_map<std::string_view, std::unique_ptr<LastValue>> last_facts_;
  std::vector<Warning> warnings_;
  std::size_t unlisted_warnings_ = 0;
  bool doubted_heading_ = false;
  bool sets_formats_ = false;
};

}  // namespace tokgate
