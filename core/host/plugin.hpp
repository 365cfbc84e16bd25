#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/catalog.hpp"
#include "tokgate/plugin.h"

namespace tokgate {

/// The origin of the plugins in the installation's own folder.
inline constexpr const char* bundled_origin = "bundled";

/// A checked copy of a descriptor. The code behind it stays loaded until the process ends.
struct Plugin {
  bool is_bundled() const { return origin == bundled_origin; }

  std::string id;
  std::string version;
  std::string summary;
  std::string path;       ///< Of its library, or of the YAML file that defines it.
  std::string origin;     ///< What named its folder.
  std::string served_by;  ///< The id of the plugin that read that YAML file.
  std::string replaces;   ///< The path of an earlier plugin with this id.
  std::size_t load_order = 0;
  std::uint16_t abi_minor = 0;
  const tokgate_plugin* descriptor = nullptr;
  std::optional<tokgate_format> format;
  std::vector<std::string> markers;
  std::vector<std::string> programs;
  std::vector<std::string> metric_names;              ///< Globs for what its format gives.
  std::map<std::string, std::uint64_t> metric_lines;  ///< Where its YAML file names each of them.
  std::vector<std::string> engine_settings;
  std::multimap<std::uint32_t, std::string> words;  ///< Globs, by TOKGATE_WORD_ kind.
  Catalog metrics;                                  ///< Those that it declares.
  decltype(tokgate_plugin::derive) derive = nullptr;
  std::optional<tokgate_listener> listener;
  std::string definition_key;
  decltype(tokgate_plugin::define) define = nullptr;
};

/// Checks and copies a descriptor. It follows the plugin's pointers, so it is foreign code too.
Plugin described_by(const tokgate_plugin* given, const std::string& path);

}  // namespace tokgate
