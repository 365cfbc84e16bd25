#include "git/program.hpp"

#include <fmt/format.h>

#include "base/error.hpp"

namespace tokgate {

std::string git(std::vector<std::string> words, std::string_view input,
                const ProcessOptions& options) {
  words.insert(words.begin(), "git");
  Captured result = capture(std::move(words), input, options);
  if (result.succeeded) return std::move(result.out);
  throw Error(fmt::format("git can't read a revision here: {}", first_line(result.err)),
              "run tokgate in a clone that `git status` can read");
}

std::string git_line(std::vector<std::string> words, const ProcessOptions& options) {
  return first_line(git(std::move(words), {}, options));
}

bool is_shallow_clone() { return git_line({"rev-parse", "--is-shallow-repository"}) == "true"; }

}  // namespace tokgate
