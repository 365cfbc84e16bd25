// Serves the formats that YAML files define. Each becomes a plugin of its own.
#include <deque>

#include "line_reader.hpp"
#include "record_reader.hpp"

namespace {

using namespace patterns;

// The host hands back the descriptor that it was given, and so the definition behind it.
struct Descriptor : tokgate_plugin {
  Definition definition;
};

class Reader {
 public:
  static constexpr std::array<const char*, 0> markers{};

  explicit Reader(Output out)
      : Reader(out, static_cast<const Descriptor*>(out.host()->plugin)->definition) {}

  Reply line(const Line& line) { return lines_.line(line); }
  bool header(Value columns) { return records_.header(columns); }
  bool row(Value cells) { return records_.row(cells); }
  bool json(Value document) { return records_.json(document); }
  bool nested(Value object) { return records_.json(object); }

  void finish() {
    lines_.finish();
    records_.finish();
  }

 private:
  Reader(Output out, const Definition& definition)
      : lines_(out, definition), records_(out, definition.mappings) {}

  LineReader lines_;
  RecordReader records_;
};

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
  explicit Served(Value document)
      : descriptor_{*reader_plugin(), definition_of(document)}, format_(*descriptor_.format) {
    const Definition& definition = descriptor_.definition;
    for (const Pattern& pattern : definition.patterns) add_once(markers_, pattern.marker);
    for (const std::string& program : definition.programs) add_once(programs_, program);
    for (const auto& entry : definition.roles) {
      if (entry.second.kind == Role::Kind::metric) add_metric(entry.second);
    }
    format_.pieces = definition.patterns.empty() ? 0U : std::uint32_t{TOKGATE_PIECE_LINE};
    for (const Mapping& mapping : definition.mappings) add_mapping(mapping);
    for (auto* list : {&markers_, &programs_, &metric_names_}) list->push_back(nullptr);
    metrics_.push_back(nullptr);
    format_.markers = markers_.data();
    format_.programs = programs_.data();
    format_.metric_names = metric_names_.data();
    descriptor_.abi_minor = 1;
    definition.head.describe(descriptor_);
    descriptor_.format = &format_;
    descriptor_.metrics = metrics_.data();
  }
  Served(const Served&) = delete;
  Served& operator=(const Served&) = delete;

  const tokgate_plugin* descriptor() const { return &descriptor_; }

 private:
  void add_mapping(const Mapping& mapping) {
    format_.pieces |= mapping.shape == Mapping::Shape::json
                          ? TOKGATE_PIECE_JSON | TOKGATE_PIECE_NESTED_JSON
                          : TOKGATE_PIECE_HEADER | TOKGATE_PIECE_ROW;
    const auto add_as = [&](Role role, const std::string& name) {
      role.name = name;
      add_metric(roles_.emplace_back(std::move(role)));
    };
    for (const MappedMetric& metric : mapping.metrics) {
      const std::string& name = metric.role.name;
      add_as(metric.role, metric.percentiles ? name + ".mean" : name);
      for (const auto& percentile : percentiles) {
        if (metric.percentiles) add_as(metric.role, name + percentile.first);
      }
    }
    const Role known{Role::Kind::metric, 0, ""};
    if (!mapping.sent.empty()) add_as(known, "requests_ok");
    const bool counts_requests = mapping.is_per_request && !mapping.failed.empty();
    if (counts_requests) add_as(known, "success_ratio");
    if (counts_requests || !mapping.sent.empty()) add_as(known, "requests_failed");
  }

  void add_metric(const Role& role) {
    add_once(metric_names_, role.name);
    if (role.unit.empty() && role.better == Better::unknown) return;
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
  std::deque<Role> roles_;
  std::deque<tokgate_metric> declared_;
  std::vector<const tokgate_metric*> metrics_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  static tokgate_plugin plugin = *reader_plugin();
  plugin.abi_minor = 1;
  plugin.format = nullptr;
  plugin.definition_key = file_key;
  plugin.define = define<Served>;
  return &plugin;
}
