// An engine's setting may move between a baseline and a run, as when its default changes.
#pragma once

#include <set>
#include <span>
#include <string>

#include "model/catalog.hpp"

namespace tokgate {

/// Takes out of cases the engine settings that may have moved: those that the run doesn't sweep.
class SettingsFilter {
 public:
  SettingsFilter(const EngineSettings& settings, std::span<const Case> run);

  Case operator()(const Case& id) const;

 private:
  struct Parts {
    Case work;
    Fields settings{};
  };
  Parts parts_of(const Case& id) const;

  const EngineSettings& settings_;
  std::set<std::pair<std::string, std::string>> swept_;  ///< Each as its format and its name.
};

}  // namespace tokgate
