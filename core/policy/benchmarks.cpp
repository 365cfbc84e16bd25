#include "policy/benchmarks.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

#include "base/duration.hpp"
#include "base/text.hpp"

namespace tokgate {
namespace {

constexpr std::size_t max_cells = 1000;
constexpr const char* benchmark_example = "{name: decode, run: ./bench.sh}";
constexpr const char* server_example = "{start: ./serve.sh, ready: ./healthy.sh}";

// exec ends a string at a NUL, so only the start of the command would run.
std::string without_nul(const Yaml& node, const NodeReader& reader) {
  std::string text = reader.text(node);
  if (text.find('\0') != npos)
    reader.fail(node, "a command can't be given a NUL character",
                "use single quotes, in which a backslash is plain text");
  return text;
}

MatrixAxis axis_of(const Yaml& node, const NodeReader& reader) {
  if (!RE2::FullMatch(node.key, R"([A-Za-z_]\w*)"))
    reader.fail(node, fmt::format("'{}' can't be the name of a shell variable", node.key),
                "use letters, digits and underscores");
  if (node.key.starts_with("TOKGATE_") || sdk::is_among(node.key, {"benchmark", "format"}))
    reader.fail(node, fmt::format("the name '{}' is tokgate's own", node.key), "choose another");
  MatrixAxis axis{node.key, {}};
  std::set<std::string> seen;
  for (const Yaml* value : reader.each(node)) {
    if (!seen.insert(axis.values.emplace_back(without_nul(*value, reader))).second)
      reader.fail(*value, fmt::format("'{}' has the value '{}' twice", node.key, value->text),
                  "keep one");
  }
  return axis;
}

std::vector<MatrixAxis> matrix_of(const Yaml& node, const NodeReader& reader) {
  reader.require_map(node, "{concurrency: [1, 8, 64]}");
  std::vector<MatrixAxis> matrix;
  std::size_t cells = 1;
  for (const Yaml& entry : node.members) {
    cells *= matrix.emplace_back(axis_of(entry, reader)).values.size();
    if (cells > max_cells)
      reader.fail(entry, fmt::format("this matrix has more than {} cells", max_cells),
                  "give it fewer values");
  }
  return matrix;
}

Server server_of(const Yaml& node, const NodeReader& reader) {
  reader.require_map(node, server_example);
  reader.allow_keys(node, {"start", "ready", "timeout"});
  Server server{parse_command(reader.required(node, "start", server_example), reader),
                parse_command(reader.required(node, "ready", server_example), reader)};
  if (const Yaml* timeout = NodeReader::find(node, "timeout"))
    server.timeout = duration_from(reader.text(*timeout), "'timeout'", reader.at(*timeout));
  return server;
}

}  // namespace

std::string parse_command(const Yaml& node, const NodeReader& reader) {
  std::string command = without_nul(node, reader);
  if (sdk::trim(command).empty())
    reader.fail(node, fmt::format("'{}' is empty", node.key), "give it a shell command");
  return command;
}

Benchmark parse_benchmark(const Yaml& node, const NodeReader& reader) {
  reader.require_map(node, benchmark_example);
  reader.allow_keys(node, {"name", "run", "matrix", "server"});
  const Yaml& name = reader.required(node, "name", benchmark_example);
  if (sdk::trim(reader.text(name)).empty() || name.text.find_first_of("*?") != npos)
    reader.fail(name, fmt::format("a benchmark can't be named '{}'", name.text),
                "give it a name without * or ?, which are wildcards");
  Benchmark benchmark{name.text,
                      parse_command(reader.required(node, "run", benchmark_example), reader)};
  if (const Yaml* matrix = NodeReader::find(node, "matrix"))
    benchmark.matrix = matrix_of(*matrix, reader);
  if (const Yaml* server = NodeReader::find(node, "server"))
    benchmark.server = server_of(*server, reader);
  return benchmark;
}

}  // namespace tokgate
