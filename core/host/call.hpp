// The host's side of the C boundary.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <exception>
#include <string>
#include <type_traits>

#include "host/plugins.hpp"
#include "tokgate/plugin.h"

namespace tokgate {

/// A size-prefixed struct as this version knows it: what the sender lacks is zero.
template <typename Struct>
Struct sized_copy(const Struct& given) {
  Struct copy{};
  std::memcpy(&copy, &given, std::min<std::size_t>(given.size, sizeof(Struct)));
  return copy;
}

Better better_of(std::uint32_t code);

/// Nothing if the figures hold no measurement of such a metric.
std::optional<Measurement> measurement_of(const tokgate_measurement& figures,
                                          const MetricInfo& info);

/// One plugin's line to the host, with one table of services.
class Call {
 public:
  Call(const Plugin& plugin, const char* table_name, const void* table);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  const Plugin& plugin() const { return plugin_; }
  const tokgate_host* host() const { return &host_; }

  /// Call when the plugin returns. Throws what a service threw, or the plugin's fault.
  void check(std::int32_t reply, const Source& input) const;

  /// Runs a service on the Self behind `host`. An exception waits here for check, since it can't
  /// pass through the plugin's frames.
  template <typename Self, typename Service>
  static auto serve(const tokgate_host* host, Service service) noexcept {
    Call& call = *static_cast<Call*>(host->context);
    try {
      return service(static_cast<Self&>(call));
    } catch (...) {
      if (!call.thrown_) call.thrown_ = std::current_exception();
    }
    return std::invoke_result_t<Service, Self&>();
  }

  [[noreturn]] void misbehaved(const std::string& how, const Source& input) const;

 private:
  const Plugin& plugin_;
  const char* table_name_;
  const void* table_;
  tokgate_host host_{};
  std::string fault_;
  std::exception_ptr thrown_;
};

}  // namespace tokgate
