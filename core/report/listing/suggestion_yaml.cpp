#include "report/listing/suggestion_yaml.hpp"

#include <fmt/format.h>

#include <set>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "report/common/escapes.hpp"
#include "report/common/figures.hpp"
#include "report/common/page.hpp"

namespace tokgate {
namespace {

std::string comment(std::string_view text, std::string_view indent) {
  std::string lines;
  for (const std::string& line : wrap(text, page_width - indent.size() - 2))
    lines += fmt::format("{}# {}\n", indent, line);
  return lines;
}

std::string rule_name(const SuggestedCase& entry, const SuggestedLimit& limit,
                      std::set<std::string>& taken) {
  constexpr std::size_t longest = 48;
  std::string slug;
  for (const char c : sdk::lowercase(entry.name + " " + limit.metric)) {
    if (sdk::is_alnum(c) || (!slug.empty() && slug.back() != '-'))
      slug += sdk::is_alnum(c) ? c : '-';
  }
  if (slug.size() > longest) slug.erase(0, slug.find('-', slug.size() - longest) + 1);
  std::string name = slug;
  for (int serial = 2; !taken.insert(name).second; ++serial)
    name = fmt::format("{}-{}", slug, serial);
  return name;
}

std::string rule_text(const SuggestedCase& entry, const SuggestedLimit& limit,
                      const std::string& name) {
  std::vector<std::string> where = mapped(entry.where.value(), [&](const Selector& selector) {
    return fmt::format("{}: {}", yaml_text(selector.key), yaml_text(selector.globs.front()));
  });
  return fmt::format(
      "  - name: {}\n    metric: {}\n    where: {{{}}}\n    {}: {:.6g}%\n    max_drift: {:.6g}%\n",
      yaml_text(name), yaml_text(limit.metric), sdk::join(where, ", "),
      limit.is_downward ? "max_drop" : "max_rise", 100 * limit.limit, 100 * limit.drift);
}

std::string remark(const SuggestedCase& entry, const SuggestedLimit& limit) {
  const std::string subject =
      fmt::format("{}, {}: {}", entry.name, limit.metric, counted(limit.records, "record"));
  if (!limit.noise)
    return fmt::format("{}. It keeps its limits, since noise takes {} to measure.", subject,
                       enough_records);
  if (limit.is_absolute && limit.detectable == 0) return subject + ". It keeps its absolute limit.";
  return fmt::format("{}, noise {}{}. Detects a {} of {}.{}", subject, size_text(*limit.noise),
                     limit.is_one_of_several && !limit.hardware.empty()
                         ? " on its noisiest machine, " + limit.hardware
                         : "",
                     limit.is_downward ? "drop" : "rise", size_text(limit.detectable),
                     limit.is_absolute ? " It keeps its absolute limit."
                     : entry.where     ? ""
                                   : fmt::format(" That takes a limit of {}, but the * or ? in its "
                                                 "name would match other cases too.",
                                                 size_text(limit.limit)));
}

}  // namespace

std::string suggestion_yaml(const Suggestion& suggestion) {
  std::string text = comment(
      "Written by `tokgate policy suggest`. Each limit is the change that this case's noise seldom "
      "reaches, and seldom under 3%. A tighter one would only give inconclusive findings. A case "
      "detects a regression if that fails four times in five; for smaller ones use `tokgate ab`.",
      "");
  text +=
      fmt::format("version: 1\nextends: {}\nbaseline: {}\nrules:", yaml_text(suggestion.extends),
                  yaml_text(suggestion.baseline));
  std::set<std::string> names;
  for (const SuggestedCase& entry : suggestion.cases) {
    for (const SuggestedLimit& limit : entry.limits) {
      text += '\n' + comment(remark(entry, limit), "  ");
      if (limit.noise && entry.where && !limit.is_absolute)
        text += rule_text(entry, limit, rule_name(entry, limit, names));
    }
  }
  return text;
}

}  // namespace tokgate
