#include "run/ab.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/wording.hpp"
#include "git/commits.hpp"
#include "git/revision.hpp"
#include "run/builds.hpp"

namespace tokgate {
namespace {

std::string title_of(const Revision& revision) {
  const std::string commit = short_commit(revision.commit());
  return commit.starts_with(revision.name()) ? commit
                                             : fmt::format("{} ({})", revision.name(), commit);
}

}  // namespace

Report compare_commands(Session& session, const RunSettings& settings, const std::string& base,
                        const std::string& current, const RoundOptions& rounds) {
  Runner runner(settings);
  Report report;
  runner.keeping_logs([&] {
    report = run_rounds(session, runner,
                        {Variant{{MatrixCell{base}}}, Variant{{MatrixCell{current}}}}, rounds)
                 .report;
  });
  runner.logs().account_for(report);
  return report;
}

Report compare_revisions(Session& session, const RunSettings& settings,
                         const RevisionOptions& options) {
  const Cells cells = cells_of(session.policy(), options.command, session.where());
  const std::string& build = session.policy().build;
  const Revision base(options.base);
  std::optional<Revision> current;
  if (!options.current.empty()) current.emplace(options.current);
  const bool are_same = base.commit() == (current ? current->commit() : commit_of_work_tree());
  const std::string same =
      fmt::format("both sides are the same commit, {}{}", short_commit(base.commit()),
                  current ? "" : ", and no tracked file has changed");

  Runner runner(settings);
  Report report;
  runner.keeping_logs([&] {
    if (are_same) runner.announce(same, true);
    const Build older = build_revision(base.commit(), build, runner);
    const Build newer =
        current ? build_revision(current->commit(), build, runner) : Build{settings.root, nullptr};
    if (!current) runner.build(build, settings.root, "the work tree");
    report = run_rounds(session, runner,
                        {Variant{cells, directory_in(older.directory, settings, options.command)},
                         Variant{cells, directory_in(newer.directory, settings, options.command)}},
                        options.rounds)
                 .report;
  });
  report.notes.insert(report.notes.begin(),
                      fmt::format("The base is {}, and the new side is {}.", title_of(base),
                                  current ? title_of(*current) : "the work tree"));
  if (are_same) add_warnings(report, {{same}});
  runner.logs().account_for(report);
  return report;
}

std::string directory_in(const std::string& top, const RunSettings& settings,
                         const std::string& command) {
  namespace fs = std::filesystem;
  const fs::path inner = fs::current_path().lexically_relative(settings.root);
  return command.empty() || inner == "." ? top : (top / inner).string();
}

}  // namespace tokgate
