// The errors that are a plugin's own.
#pragma once

#include <stdexcept>
#include <string>

#include "base/error.hpp"

namespace tokgate {

/// Thrown by a service that a plugin has misused. It says how: "it named ...".
class AbiViolation : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

class PluginFault : public Error {
 public:
  /// `input` has no file while the plugin is being loaded.
  PluginFault(const std::string& path, const Source& input, const std::string& how,
              const std::string& advice =
                  "report it to the plugin's authors, or take the plugin out of its folder")
      : Error({path}, cause(input, how), advice) {}

 private:
  static std::string cause(const Source& input, const std::string& how) {
    const std::string task = input.file.empty() ? "it was loaded" : "reading " + to_text(input);
    return "this plugin failed while " + task + ": " + how;
  }
};

}  // namespace tokgate
