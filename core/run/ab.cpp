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
  const std::array variants{Variant{{MatrixCell{base}}}, Variant{{MatrixCell{current}}}};
  return with_runner(settings, [&](Runner& runner) {
    return run_rounds(session, runner, variants, rounds).report;
  });
}

Report compare_revisions(Session& session, const RunSettings& settings,
                         const RevisionOptions& options) {
  const Cells cells = cells_of(session, options.command);
  const std::string& build = session.policy().build;
  const Revision base(options.base);
  std::optional<Revision> current;
  if (!options.current.empty()) current.emplace(options.current);
  const bool are_same = base.commit() == (current ? current->commit() : commit_of_work_tree());
  const std::string same =
      fmt::format("both sides are the same commit, {}{}", short_commit(base.commit()),
                  current ? "" : ", and no tracked file has changed");

  Report report = with_runner(settings, [&](Runner& runner) {
    if (are_same) runner.announce(same, true);
    const Build older = build_revision(base.commit(), build, runner);
    const Build newer =
        current ? build_revision(current->commit(), build, runner) : Build{settings.root, nullptr};
    if (!current) runner.build(build, settings.root, "the work tree");
    const auto variant = [&](const Build& side) {
      return Variant{cells, directory_in(side.directory, settings, options.command)};
    };
    return run_rounds(session, runner, {variant(older), variant(newer)}, options.rounds).report;
  });
  report.notes.insert(report.notes.begin(),
                      fmt::format("The base is {}, and the new side is {}.", title_of(base),
                                  current ? title_of(*current) : "the work tree"));
  if (are_same) add_warnings(report, {{same}});

  return report;
}

std::string directory_in(const std::string& top, const RunSettings& settings,
                         const std::string& command) {
  namespace fs = std::filesystem;
  const fs::path inner = fs::current_path().lexically_relative(settings.root);
  return command.empty() || inner == "." ? top : (top / inner).string();
}

}  // namespace tokgate
