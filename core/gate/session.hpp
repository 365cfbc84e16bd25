#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "baseline/record.hpp"
#include "disk/tree.hpp"
#include "gate/options.hpp"
#include "gate/selection.hpp"
#include "host/plugins.hpp"
#include "judge/rules.hpp"
#include "match/points.hpp"
#include "match/workloads.hpp"
#include "model/explanation.hpp"
#include "model/finding.hpp"
#include "read/read.hpp"

namespace tokgate {

/// Which records of a long history are held in memory.
enum class Keep { all, for_verdicts, recent };
/// With `Keep::recent`, older records are read only where they start a level.
inline constexpr std::size_t recent_records = 60;

/// The plugins and the policy, loaded once, and the way from files to results under them.
class Session {
 public:
  /// The policy comes from `tree`, and so does the baseline, with the records of --baseline-ref.
  explicit Session(SessionOptions options, const Tree& tree = disk());
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// Forgets the runs that were read, with their metrics and warnings.
  void reset();

  /// From now on, each file that is read adds one to `explanations`.
  void explain_to(std::vector<Explanation>& explanations) { explanations_ = &explanations; }
  /// Reads RUN arguments, under --format, --set and --files.
  Run read(const std::vector<std::string>& runs) { return take(read_files(runs)); }
  /// Its two halves: what the plugins find in files, and what the options and the policy make of
  /// that. `side_log` is a file among them that need hold no result.
  Reading read_files(const std::vector<std::string>& runs, const std::string& side_log = "") const;
  Run take(Reading reading, bool keep_as_read = false);
  /// Splits, derives and drops. The warnings are about the policy's `dimensions`.
  std::vector<Warning> reshape(std::span<Result> results);
  /// Loads a baseline, which stays alive with the session. The runs that were recorded for
  /// `own_commit` are left out, unless they were accepted. The workloads of `run` get the names
  /// that they have in the baseline.
  History load(const std::string& folder, const std::string& own_commit = "", Run* run = nullptr,
               Keep keep = Keep::all);
  /// The same for runs that are already loaded.
  History adopt(std::vector<Record> runs);
  /// Tells workloads apart across these batches, oldest first.
  void separate(const std::vector<Batch>& batches) const;
  /// The same, and then it puts at the end of each the capacities of its sweeps, in place of any
  /// that it had.
  void settle(const std::vector<std::vector<Result>*>& batches) const;

  /// Keeps the cases that --where, --set and --format select.
  History narrowed(History history) const;
  /// What a check of `run` leaves to other shards; nothing unless it is narrowed.
  std::optional<Scope> scope_of(const History& whole, const Points& run) const;
  /// Adds notes on the formats of the baseline that nothing could read.
  void note_formats(const History& whole, Report& report) const;
  /// Pools runs by case, with the checks that go with it.
  Points pooled(std::span<const Result> results);
  /// Pools a run that is to be checked or recorded. Its attempts are known to be repeats.
  Points points_of(const Run& run);
  /// Throws if runs that are far apart were pooled, and the user hasn't called them repeats.
  void require_repeats(const Points& points) const;

  Rules rules() const { return {policy_, metrics_, plugins_.engine_settings}; }
  /// Call when everything is read: the input may declare metrics that the policy names.
  void check_policy() const { check_metrics(policy_, metrics_); }
  /// Warns of rules that govern nothing in these results or in the baseline.
  void note_idle_rules(std::initializer_list<const Run*> runs);
  void note_idle_capacities(const Run& run);

  /// From --baseline or the policy; empty if neither names one.
  std::string baseline_folder() const;
  /// The same, but it throws.
  std::string required_baseline_folder() const;

  const Tree& tree() const { return tree_; }
  const Tree& baseline_tree() const { return with_data_ ? *with_data_ : tree_; }
  const SessionOptions& options() const { return options_; }
  const Plugins& plugins() const { return plugins_; }
  const Policy& policy() const { return policy_; }
  std::span<const Selector> where() const { return options_.where; }
  const std::vector<Warning>& warnings() const { return warnings_; }

 private:
  void warn(const std::vector<Warning>& more);
  History history_with(Run* run, std::deque<Origin>& origins);
  void forget_needless_records();
  Fields dimensions_from_set() const;
  bool is_loaded(const std::string& id) const;
  bool is_left_unread(const std::string& format) const;

  SessionOptions options_;
  const Tree& tree_;
  std::unique_ptr<const Tree> data_branch_;
  std::unique_ptr<const Tree> with_data_;
  Fields set_;
  Plugins plugins_;
  /// Made at the first reading, since it takes longer than a small file does.
  mutable std::shared_ptr<Formats> formats_;
  /// False once a chosen plugin has set a result's format: then any case may be due from it.
  bool formats_are_ids_ = true;
  std::vector<Explanation>* explanations_ = nullptr;
  Policy policy_;
  Catalog metrics_;
  std::vector<Record> baseline_;
  std::deque<Origin> origins_;  ///< Only grows, since reports point into it.
  std::vector<Warning> warnings_;
};

}  // namespace tokgate
