#pragma once

#include <string>

#include "input/pieces.hpp"

namespace tokgate {

/// If it is a Jupyter notebook, frames what its cells printed, under their headings and shell
/// commands. Lines keep their numbers in the notebook's file.
bool read_notebook(const std::string& name, const tokgate_value& document, PieceSink& sink);

}  // namespace tokgate
