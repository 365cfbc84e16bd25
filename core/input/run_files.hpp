#pragma once

#include <string>
#include <vector>

namespace tokgate {

struct RunFile {
  std::string path;
  std::string name;    ///< The shortest end of the path that no other file of the command shares.
  std::string folder;  ///< The RUN that it was found in, if it wasn't named itself.
};

/// The files behind RUN arguments: files, folders and `-`. A file given twice counts once.
std::vector<RunFile> run_files(const std::vector<std::string>& runs);

}  // namespace tokgate
