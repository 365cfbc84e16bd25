// A metric plugin that judges answers: a class with these two, made anew for each result.
//
//   void hear(const Answer&);
//   void finish(const Tally&);
//
// Its tokgate_plugin_entry returns listener_plugin<Class, array>(id, version, summary).
#pragma once

#include <memory>
#include <string>

#include "tokgate/metric.hpp"

namespace tokgate::sdk {

enum class OfAnswers : std::uint32_t {
  share = TOKGATE_METRIC_SHARE_OF_ANSWERS,
  mean = TOKGATE_METRIC_MEAN_OF_ANSWERS,
  agreement = TOKGATE_METRIC_AGREEMENT
};

constexpr tokgate_metric declare(const char* name, Better better, OfAnswers kind,
                                 const char* summary) {
  tokgate_metric metric = declare(name, "", better, Zero::is_a_value, summary);
  metric.flags = static_cast<std::uint32_t>(kind);
  return metric;
}

/// The answers that have some trait.
struct Count {
  /// `shown` is the piece of its text that shows the trait.
  void add(const Answer& answer, std::string_view shown) {
    if (answers++ > 0) return;
    line = answer.line;
    position = answer.position;
    excerpt = shown;
  }

  std::uint64_t answers = 0;
  // Of the first:
  std::uint64_t line = 0;
  std::uint64_t position = 0;
  std::string excerpt{};
};

/// Where a listener puts its metrics.
class Tally {
 public:
  explicit Tally(const tokgate_host* host)
      : host_(host), table_(detail::table<tokgate_tally_v1>(host, TOKGATE_TALLY_V1)) {}

  void put(std::string_view metric, const Figures& figures) const {
    const tokgate_measurement measurement = detail::to_abi(metric, figures);
    table_->put(host_, &measurement, nullptr);
  }

  void share(std::string_view metric, const Count& count, std::uint64_t of) const {
    const tokgate_measurement measurement = detail::to_abi(
        metric, {.value = static_cast<double>(count.answers) / static_cast<double>(of), .n = of});
    const tokgate_answer first =
        detail::to_abi({.text = count.excerpt, .line = count.line, .position = count.position});
    table_->put(host_, &measurement, count.answers > 0 ? &first : nullptr);
  }

 private:
  const tokgate_host* host_;
  const tokgate_tally_v1* table_;
};

namespace detail {

template <typename Listener>
struct ListenerAdapter {
  static void* open(const tokgate_host* host) noexcept {
    std::unique_ptr<ListenerAdapter> self;
    guarded(host, [&] {
      self = std::make_unique<ListenerAdapter>();
      self->host = host;
      return TOKGATE_OK;
    });
    return self.release();
  }
  static std::int32_t hear(void* state, const tokgate_answer* answer) noexcept {
    auto& self = *static_cast<ListenerAdapter*>(state);
    return guarded(self.host, [&] {
      self.listener.hear({view(answer->text), answer->tokens, view(answer->prompt), answer->line,
                          false, answer->position});
      return TOKGATE_OK;
    });
  }
  static std::int32_t finish(void* state) noexcept {
    auto& self = *static_cast<ListenerAdapter*>(state);
    return guarded(self.host, [&] {
      self.listener.finish(Tally(self.host));
      return TOKGATE_OK;
    });
  }
  static void close(void* state) noexcept { delete static_cast<ListenerAdapter*>(state); }

  const tokgate_host* host = nullptr;
  Listener listener{};
};

}  // namespace detail

template <typename Listener, const auto& Metrics>
TOKGATE_LOCAL const tokgate_plugin* listener_plugin(const char* id, const char* version,
                                                    const char* summary) {
  using Adapter = detail::ListenerAdapter<Listener>;
  static const tokgate_listener listener{sizeof(tokgate_listener), Adapter::open, Adapter::hear,
                                         Adapter::finish, Adapter::close};
  tokgate_plugin* plugin = metric_plugin<Metrics>(id, version, summary);
  plugin->abi_minor = 2;
  plugin->listener = &listener;
  return plugin;
}

}  // namespace tokgate::sdk
