#include "verify/manners.hpp"

#include <unistd.h>

#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace tokgate {

MannersWatch::MannersWatch()
    : output_(::dup(STDOUT_FILENO), "standard output"),
      printed_(File::temporary()),
      locale_(std::setlocale(LC_ALL, nullptr)),
      directory_(std::filesystem::current_path()) {
  // So that a plugin's setlocale(LC_ALL, "") changes the locale, even if the environment names
  // none.
  ::setenv("LC_ALL", "C.UTF-8", 1);
  ::dup2(printed_.descriptor(), STDOUT_FILENO);
}

MannersWatch::~MannersWatch() {
  static_cast<void>(std::fflush(stdout));
  ::dup2(output_.descriptor(), STDOUT_FILENO);
}

std::string MannersWatch::complaint() const {
  static_cast<void>(std::fflush(stdout));
  if (::lseek(printed_.descriptor(), 0, SEEK_END) > 0)
    return "it printed to standard output, where reports go. Use warn, note or standard error";
  if (locale_ != std::setlocale(LC_ALL, nullptr))
    return "it changed the locale, and so how numbers are read";
  return directory_ == std::filesystem::current_path() ? "" : "it changed the working directory";
}

}  // namespace tokgate
