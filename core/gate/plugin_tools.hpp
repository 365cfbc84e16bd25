// The use cases of `tokgate plugin`.
#pragma once

#include "gate/session.hpp"
#include "model/plugin_project.hpp"
#include "verify/verify.hpp"

namespace tokgate {

/// Writes a project that works as it is, from the templates in that folder.
void start_plugin(PluginProject& project, const std::string& templates);

/// Writes a YAML format for the sample. Returns the options of a session that reads with it alone.
SessionOptions draft_plugin(PluginProject& project, const std::string& templates,
                            const std::string& sample, SessionOptions options);

/// `path` is a plugin, or a folder with just one. `places` hold those that it may need.
Verified verify_plugin(std::string path, const std::vector<std::string>& samples,
                       std::vector<PluginPlace> places);

}  // namespace tokgate
