// The host's side of the C boundary.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <exception>
#include <string>

#include "host/fault.hpp"
#include "host/plugin.hpp"
#include "process/watch.hpp"
#include "tokgate/plugin.h"

namespace tokgate {

/// A size-prefixed struct as this version knows it: what the sender lacks is zero.
template <typename Struct>
Struct sized_copy(const Struct& given) {
  Struct copy{};
  std::memcpy(&copy, &given, std::min<std::size_t>(given.size, sizeof(Struct)));
  return copy;
}

/// What a plugin handed over. All throw AbiViolation.
std::string_view checked(tokgate_text text);
tokgate_measurement checked(const tokgate_measurement* figures);
tokgate_answer checked(const tokgate_answer* answer);

Better better_of(std::uint32_t code);

/// Nothing if the figures hold no measurement of such a metric.
std::optional<Measurement> measurement_of(const tokgate_measurement& figures,
                                          const MetricInfo& info);

/// The same for a metric that `plugin` must declare, with its name.
std::pair<std::string, std::optional<Measurement>> declared_measurement(
    const tokgate_measurement* given, const Plugin& plugin);

/// Ends a message that may be the fault of the input or of the plugin. Empty for a bundled one.
std::string attribution(const Plugin& plugin);

/// Runs code of the plugin at `path` under watch, and makes a fault of what it throws.
template <typename Code>
auto run_foreign(const std::string& path, const Source& input, Code code,
                 std::uint64_t series = 0) {
  const ForeignCall watched(path, input, series);
  try {
    return code();
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    throw PluginFault(path, input, std::string("it threw an exception: ") + error.what());
  } catch (...) {
    throw PluginFault(path, input, "it threw an exception");
  }
}

/// The tokgate_host that one plugin is given, with one table of services.
class Call {
 public:
  Call(const Plugin& plugin, Source input, const char* table_name, const void* table);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  const Plugin& plugin() const { return plugin_; }
  const tokgate_host* host() const { return &host_; }
  /// The place that the plugin is reading.
  const Source& at() const { return at_; }

 protected:
  /// An entry for a table of services: it calls `Method` of the object behind `host`. An exception
  /// waits here until the plugin returns, since it can't pass through the plugin's frames.
  template <auto Method, typename Reply, typename... Arguments>
  static Reply serve(const tokgate_host* host, Arguments... arguments) noexcept {
    Call& call = *static_cast<Call*>(host->context);
    try {
      return (call.as_class_of(Method).*Method)(arguments...);
    } catch (...) {
      if (!call.thrown_) call.thrown_ = std::current_exception();
    }
    return Reply();
  }

  /// Calls the plugin, and returns its reply. Throws what a service threw, or the plugin's fault.
  template <typename Code>
  std::int32_t invoke(Code code) {
    const std::int32_t reply = run_foreign(plugin_.path, at_, code, series_);
    if (reply < 0 || thrown_) fail();
    return reply;
  }

  void move_to(std::uint64_t line) { at_.line = line; }

 private:
  template <typename Self, typename Signature>
  Self& as_class_of(Signature Self::* /*method*/) {
    return static_cast<Self&>(*this);
  }

  const void* find_table(const char* name) const;
  void take_fault(tokgate_text message) const;
  [[noreturn]] void fail() const;

  const Plugin& plugin_;
  Source at_;
  std::uint64_t series_ = ForeignCall::new_series();
  const char* table_name_;
  const void* table_;
  tokgate_host host_{};
  std::exception_ptr thrown_;
};

}  // namespace tokgate
