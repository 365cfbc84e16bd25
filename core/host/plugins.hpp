#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/catalog.hpp"
#include "tokgate/plugin.h"

namespace tokgate {

struct Plugin {
  std::string id;
  std::string version;
  std::string summary;
  std::string path;
  std::optional<tokgate_format> format;
  std::vector<std::string> markers;
  std::vector<std::string> programs;
  Catalog metrics;
  std::int32_t (*derive)(const tokgate_host*) = nullptr;
  /// Keeps the code behind those function pointers loaded.
  std::shared_ptr<void> library;
};

struct Plugins {
  std::vector<Plugin> all;  ///< By id.
  Catalog metrics;
  std::vector<Warning> warnings;
};

/// Loads every library in the folders. One in a later folder replaces one with the same id.
Plugins load_plugins(const std::vector<std::string>& folders);

/// The folder above the one that holds the running program.
std::string installation_prefix();

}  // namespace tokgate
