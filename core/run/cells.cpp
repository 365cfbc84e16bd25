#include "run/cells.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "context/stable_fields.hpp"

namespace tokgate {
namespace {

bool mentions(const std::string& command, const std::string& variable) {
  return RE2::PartialMatch(command, R"(\$\{?)" + variable + R"(\b)");
}

// A script may read any variable, so only one that just the client names is surely the client's.
bool may_change_server(const Benchmark& benchmark, const std::string& variable) {
  return benchmark.server &&
         (!mentions(benchmark.run, variable) || mentions(benchmark.server->start, variable) ||
          mentions(benchmark.server->ready, variable));
}

// The server's variables change slowest, so that the cells of one start are neighbours.
Cells expanded(const Benchmark& benchmark) {
  std::vector<MatrixAxis> axes = benchmark.matrix;
  std::stable_partition(axes.begin(), axes.end(), [&](const MatrixAxis& axis) {
    return may_change_server(benchmark, axis.name);
  });
  Cells cells{{.command = benchmark.run, .benchmark = benchmark.name, .server = benchmark.server}};
  for (const MatrixAxis& axis : axes) {
    const bool is_servers = may_change_server(benchmark, axis.name);
    Cells longer;
    for (const MatrixCell& cell : cells) {
      for (const std::string& value : axis.values) {
        longer.emplace_back(cell).variables.add(axis.name, value);
        if (is_servers) longer.back().server_variables.add(axis.name, value);
      }
    }
    cells = std::move(longer);
  }
  return cells;
}

void name_folders(Cells& cells) {
  constexpr std::size_t max_length = 80;
  std::set<std::string> taken;
  for (MatrixCell& cell : cells) {
    std::string name = title_of(cell);
    RE2::GlobalReplace(&name, R"([^\w=]+)", "-");
    name.resize(std::min(name.size(), max_length));
    cell.folder = name;
    for (int copy = 2; !taken.insert(sdk::lowercase(cell.folder)).second; ++copy)
      cell.folder = fmt::format("{}.{}", name, copy);
  }
}

// Only its own dimensions are known before it has run.
bool is_ruled_out(const MatrixCell& cell, std::span<const Selector> where) {
  const Case id{{}, dimensions_of(cell)};
  return std::ranges::any_of(where, [&](const Selector& selector) {
    return id.dimensions.contains(selector.key) && !selects({&selector, 1}, id);
  });
}

void require_known(const Policy& policy, std::span<const Selector> where) {
  std::vector<std::string> names = mapped(policy.benchmarks, &Benchmark::name);
  for (const Selector& selector : where) {
    for (const std::string& glob : selector.globs) {
      const auto matches = [&](const std::string& name) { return glob_matches(glob, name); };
      if (selector.key == "benchmark" && std::ranges::none_of(names, matches))
        throw Error(fmt::format("the policy has no benchmark '{}'", glob), suggest(glob, names));
    }
  }
}

}  // namespace

Fields dimensions_of(const MatrixCell& cell) {
  Fields dimensions = cell.variables;
  dimensions.add("benchmark", cell.benchmark);
  for (auto& [key, value] : dimensions) value = stable_value(key, value);
  dimensions.erase_if([](const auto& entry) { return entry.second.empty(); });
  return dimensions;
}

std::string title_of(const MatrixCell& cell) {
  std::string title = cell.benchmark;
  for (const auto& [key, value] : cell.variables)
    title += fmt::format(", {}={}", key, stable_value(key, value));
  return title;
}

Cells cells_of(const Session& session, const std::string& command) {
  if (!command.empty()) return {{command}};
  if (session.options().policy.empty() && !session.tree().has(local_policy))
    throw Error({session.tree().name_of(local_policy)},
                "there is no such file, so there are no benchmarks to run",
                disk().has(local_policy)
                    ? "have this change approved, so that it may use its own"
                    : how_to_get_a_policy("--command CMD") + ", or give --command CMD");
  return cells_of(session.policy(), session.where());
}

Cells cells_of(const Policy& policy, std::span<const Selector> where) {
  if (policy.benchmarks.empty()) {
    throw Error(fmt::format("the policy '{}' has no benchmarks to run", policy.name),
                "add `benchmarks: [{name: NAME, run: CMD}]` to it, or give --command CMD");
  }
  require_known(policy, where);
  Cells cells;
  for (const Benchmark& benchmark : policy.benchmarks) append_range(cells, expanded(benchmark));
  name_folders(cells);
  std::erase_if(cells, [&](const MatrixCell& cell) { return is_ruled_out(cell, where); });
  if (cells.empty())
    throw Error(fmt::format("--where {} matches no cell of a benchmark", to_text(where)),
                "without it, --dry-run lists them");
  return cells;
}

std::vector<std::span<const MatrixCell>> server_groups(std::span<const MatrixCell> cells) {
  return chunks_by(cells, [](const MatrixCell& cell) {
    return std::tuple(cell.server ? nullptr : &cell, cell.benchmark, cell.server_variables);
  });
}

}  // namespace tokgate
