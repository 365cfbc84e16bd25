#pragma once

#include <string>
#include <vector>

namespace tokgate {

enum class Depth { flat, recursive };

bool is_folder(const std::string& path);
/// With the folders above it. It may be there already.
void make_folder(const std::string& path);

/// Whether both paths exist and name one file.
bool is_same_file(const std::string& a, const std::string& b);

/// The nearest folder with a .git, which in a worktree is a file. Failing that, `folder` itself.
std::string work_tree_top(const std::string& folder);

/// The files in `folder`, sorted, without hidden files and folders.
std::vector<std::string> list_files(const std::string& folder, Depth depth);

}  // namespace tokgate
