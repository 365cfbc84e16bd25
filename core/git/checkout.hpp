// A commit's files in a folder of their own. The user's repository is only read.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace tokgate {

/// The commit, or one of its submodules.
struct CheckoutPart {
  std::string git_dir;
  std::string commit;
  std::string path{};  ///< From the top.
};

/// The commit first. A submodule that this clone has never initialised is left out, as it is in the
/// work tree. Throws if one that it has lacks its commit.
std::vector<CheckoutPart> checkout_parts(const std::string& commit);

/// Each part becomes a repository that borrows the objects, since builds ask git for their version.
void check_out(std::span<const CheckoutPart> parts, const std::string& folder);

}  // namespace tokgate
