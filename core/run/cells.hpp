// The policy's benchmarks as the smallest units that can be run.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gate/session.hpp"

namespace tokgate {

/// One benchmark with one value for each variable of its matrix, or a command that has no name.
struct MatrixCell {
  std::string command;
  std::string benchmark{};
  Fields variables{};
  std::string folder{};  ///< For its logs. No other cell has it.
  std::optional<Server> server{};
  Fields server_variables{};  ///< Those of `variables` that the server may depend on.
};

using Cells = std::vector<MatrixCell>;

/// What its results get.
Fields dimensions_of(const MatrixCell& cell);
/// "serve, concurrency=8"; empty for a command.
std::string title_of(const MatrixCell& cell);

/// Those of the benchmarks that `where` doesn't rule out. Throws if that is none.
Cells cells_of(const Policy& policy, std::span<const Selector> where);
/// The same for a session, unless `command` takes their place.
Cells cells_of(const Session& session, const std::string& command);

/// The cells that one start of a server can serve, in turn. A cell without a server is alone.
std::vector<std::span<const MatrixCell>> server_groups(std::span<const MatrixCell> cells);

}  // namespace tokgate
