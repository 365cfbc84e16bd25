// What format and metric plugins in C++ share at the edge of the C ABI.
#pragma once

#include <cstdint>
#include <exception>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "tokgate/number.hpp"
#include "tokgate/plugin.h"
#include "tokgate/text.hpp"

namespace tokgate::sdk {

/// A mean, with as much about its samples as is known.
struct Figures {
  double value = not_measured;
  double stddev = not_measured;
  std::uint64_t n = 0;
  std::span<const double> samples{};
  std::uint64_t line = 0;
  std::string_view unit{};
  std::uint32_t better = TOKGATE_BETTER_UNKNOWN;
};

namespace detail {

inline tokgate_measurement to_abi(std::string_view metric, const Figures& figures) {
  return {.size = sizeof(tokgate_measurement),
          .better = figures.better,
          .line = figures.line,
          .metric = borrow(metric),
          .unit = borrow(figures.unit),
          .value = figures.value,
          .stddev = figures.stddev,
          .n = figures.n,
          .samples = figures.samples.data(),
          .sample_count = figures.samples.size()};
}

template <typename Table>
const Table* table(const tokgate_host* host, const char* name) {
  const void* found = host->table(host, name);
  if (found == nullptr) throw std::runtime_error(std::string("the host has no table ") + name);
  return static_cast<const Table*>(found);
}

/// Runs `body`, and turns an exception into a fault.
template <typename Body>
std::int32_t guarded(const tokgate_host* host, Body body) noexcept {
  try {
    return body();
  } catch (const std::exception& error) {
    host->fault(host, borrow(error.what()));
  } catch (...) {
    host->fault(host, borrow("an unknown exception"));
  }
  return TOKGATE_FAULT;
}

inline tokgate_plugin descriptor(const char* id, const char* version, const char* summary) {
  tokgate_plugin plugin{};
  plugin.size = sizeof(tokgate_plugin);
  plugin.abi_major = TOKGATE_ABI_MAJOR;
  plugin.abi_minor = TOKGATE_ABI_MINOR;
  plugin.id = id;
  plugin.version = version;
  plugin.summary = summary;
  return plugin;
}

}  // namespace detail
}  // namespace tokgate::sdk
