#include "model/result.hpp"

#include <array>
#include <set>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"

namespace tokgate {
namespace {

constexpr std::array<std::string_view, 2> hardware_keys{"gpu", "cpu"};

}  // namespace

std::string transitions_text(const Transitions& transitions, std::size_t max_items) {
  const auto text = [](const auto& entry) {
    return transition_text(entry.first, entry.second.first, entry.second.second);
  };
  return some_of(mapped(transitions, text), max_items);
}

Fields shared_dimensions(std::span<const Case> cases) {
  Fields shared = cases.empty() ? Fields() : cases.front().dimensions;
  for (const Case& id : cases)
    shared.erase_if(
        [&](const auto& known) { return field(id.dimensions, known.first) != known.second; });
  return shared;
}

const Measurement* find_metric(const Result& result, std::string_view metric) {
  const auto found = result.metrics.find(metric);
  return found == result.metrics.end() ? nullptr : &found->second;
}

Source source_of(const Result& result, std::string_view metric) {
  const Measurement* measurement = find_metric(result, metric);
  if (measurement != nullptr && measurement->first) return measurement->first->source;
  if (measurement == nullptr || measurement->line == 0) return result.source;
  return {result.source.file, measurement->line};
}

bool same_hardware(const Fields& a, const Fields& b) {
  if (a.contains(machine_key) || b.contains(machine_key))
    return field(a, machine_key) == field(b, machine_key);
  // Neither the order of the cards nor their number: falling back to one is a regression.
  const auto models = [](std::string_view list) {
    const std::vector<std::string_view> names = sdk::split(list, ",");
    return std::set(names.begin(), names.end());
  };
  bool agrees = false;
  for (const std::string_view key : hardware_keys) {
    const std::string_view ours = field(a, key);
    const std::string_view theirs = field(b, key);
    if (ours.empty() || theirs.empty()) continue;
    if (ours != theirs && models(ours) != models(theirs)) return false;
    agrees = true;
  }
  // One that is known only by its GPU isn't one that is known only by its CPU.
  return agrees || hardware_text(a).empty() || hardware_text(b).empty();
}

Fields hardware_in(const Fields& environment) {
  if (const std::string* name = environment.find(machine_key))
    return {{std::string(machine_key), *name}};
  Fields hardware;
  for (const std::string_view key : hardware_keys) {
    if (!field(environment, key).empty()) hardware.add(key, field(environment, key));
  }
  return hardware;
}

std::string hardware_text(const Fields& environment) {
  std::string text(field(environment, machine_key));
  if (!text.empty()) return text;
  for (const std::string_view key : hardware_keys) {
    const std::string_view name = field(environment, key);
    if (!name.empty()) text.append(text.empty() ? "" : " with ").append(name);
  }
  return text;
}

std::string hardware_name(const Fields& environment) {
  const std::string text = hardware_text(environment);
  return text.empty() ? "a machine without a name" : text;
}

}  // namespace tokgate
