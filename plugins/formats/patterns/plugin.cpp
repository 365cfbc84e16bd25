// Serves the formats that YAML files define with patterns. Each becomes a plugin of its own.
#include <deque>
#include <mutex>

#include "reader.hpp"

namespace {

using namespace patterns;

const tokgate_plugin* reader_plugin() {
  return format_plugin<Reader>("patterns", TOKGATE_VERSION,
                               "serves the formats that YAML files define");
}

void add_once(std::vector<const char*>& list, const std::string& text) {
  if (std::find(list.begin(), list.end(), text) == list.end()) list.push_back(text.c_str());
}

// A descriptor, and all that it points to.
class Served {
 public:
  explicit Served(Definition given)
      : descriptor_{*reader_plugin(), std::move(given)}, format_(*descriptor_.format) {
    const Definition& definition = descriptor_.definition;
    for (const Pattern& pattern : definition.patterns) add_once(markers_, pattern.marker);
    for (const std::string& program : definition.programs) add_once(programs_, program);
    for (const auto& entry : definition.roles) {
      if (entry.second.kind == Role::Kind::metric) add_metric(entry.second);
    }
    for (auto* list : {&markers_, &programs_, &metric_names_}) list->push_back(nullptr);
    metrics_.push_back(nullptr);
    format_.markers = markers_.data();
    format_.programs = programs_.data();
    format_.metric_names = metric_names_.data();
    descriptor_.abi_minor = 1;
    descriptor_.id = definition.id.c_str();
    descriptor_.version = definition.version.c_str();
    descriptor_.summary = definition.summary.c_str();
    descriptor_.format = &format_;
    descriptor_.metrics = metrics_.data();
  }
  Served(const Served&) = delete;
  Served& operator=(const Served&) = delete;

  const tokgate_plugin* descriptor() const { return &descriptor_; }

 private:
  void add_metric(const Role& role) {
    add_once(metric_names_, role.name);
    if (!role.is_declared) return;
    // Two groups may give one metric, from two units. The host refuses two that disagree.
    for (const tokgate_metric& known : declared_) {
      if (known.name == role.name && known.unit == role.unit &&
          static_cast<Better>(known.better) == role.better)
        return;
    }
    metrics_.push_back(&declared_.emplace_back(
        declare(role.name.c_str(), role.unit.c_str(), role.better, Zero::is_a_value, nullptr)));
  }

  Descriptor descriptor_;
  tokgate_format format_;
  std::vector<const char*> markers_;
  std::vector<const char*> programs_;
  std::vector<const char*> metric_names_;
  std::deque<tokgate_metric> declared_;
  std::vector<const tokgate_metric*> metrics_;
};

const tokgate_plugin* define(const tokgate_host* host, const tokgate_value* document) noexcept {
  static std::mutex mutex;
  static std::deque<Served> served;
  try {
    const std::scoped_lock lock(mutex);
    return served.emplace_back(definition_of(Value(document))).descriptor();
  } catch (const Mistake& mistake) {
    static_cast<const tokgate_definition_v1*>(host->table(host, TOKGATE_DEFINITION_V1))
        ->reject(host, mistake.line, borrow(mistake.cause), borrow(mistake.advice));
  } catch (const std::exception& error) {
    host->fault(host, borrow(error.what()));
  }
  return nullptr;
}

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  static tokgate_plugin plugin = *reader_plugin();
  plugin.abi_minor = 1;
  plugin.format = nullptr;
  plugin.definition_key = file_key;
  plugin.define = define;
  return &plugin;
}
