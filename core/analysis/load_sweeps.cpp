#include "analysis/load_sweeps.hpp"

#include <map>
#include <set>

#include "base/ranges.hpp"
#include "base/text.hpp"

namespace tokgate {
namespace {

// `text` with a star for each subset of the last few numbers that are `value`, no star first.
std::vector<std::string> maskings_of(const std::string& text, const std::string& value) {
  constexpr std::size_t max_maskings = 8;
  std::vector<std::string> all{text};
  const auto is_of_number = [&](std::size_t at) {
    return at < text.size() && sdk::is_digit(text[at]);
  };
  for (std::size_t at = text.size(); at-- > 0 && all.size() < max_maskings;) {
    const std::size_t end = at + value.size();
    if (text.compare(at, value.size(), value) != 0 || is_of_number(at - 1) || is_of_number(end))
      continue;
    append_range(all, mapped(all, [&](std::string masked) {
                   return masked.replace(at, value.size(), "*");
                 }));
  }
  return all;
}

// "8 clients" repeats the load and "Llama 8B" doesn't, which only the other loads can tell. So
// each text takes the masking that most loads share, and of equals the first.
void mask_loads(std::span<Case> cases, std::span<const std::string> loads, std::string_view key) {
  std::vector<std::vector<std::string>> maskings;
  std::map<std::string, std::set<std::string_view>> sharing;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    maskings.push_back(maskings_of(std::string(field(cases[i].dimensions, key)), loads[i]));
    for (const std::string& text : maskings.back()) sharing[text].insert(loads[i]);
  }
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (!cases[i].dimensions.contains(key)) continue;
    cases[i].dimensions[key] = *std::ranges::max_element(
        maskings[i], {}, [&](const std::string& text) { return sharing[text].size(); });
  }
}

void mask_prompt_count(Case& id) {
  std::vector<std::string_view> words = sdk::split(field(id.dimensions, "args"), " ");
  const auto flag = std::ranges::find(words, "--num-prompts");
  if (words.end() - flag < 2) return;
  flag[1] = "*";
  id.dimensions["args"] = sdk::join(words, " ");
}

// Cases that each have another load are one sweep, however else their command lines differ.
void drop_irregular_commands(std::span<Case> cases, std::span<const std::string> loads) {
  std::map<Case, std::vector<std::size_t>> alike;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    Case bare = cases[i];
    bare.dimensions.erase("args");
    bare.dimensions.erase("env");
    alike[std::move(bare)].push_back(i);
  }
  for (const auto& [bare, members] : alike) {
    std::set<std::string_view> own_loads;
    std::set<Case> commands;
    for (const std::size_t i : members) {
      own_loads.insert(loads[i]);
      commands.insert(cases[i]);
    }
    if (commands.size() == 1 || own_loads.size() < members.size()) continue;
    for (const std::size_t i : members) cases[i] = bare;
  }
}

}  // namespace

std::vector<Case> without_load(std::span<const Case* const> cases, const std::string& key) {
  std::vector<Case> shared = mapped(cases, [](const Case* id) { return *id; });
  std::vector<std::string> loads;
  for (Case& id : shared) {
    loads.emplace_back(field(id.dimensions, key));
    id.dimensions.erase(key);
    mask_prompt_count(id);
  }
  for (const char* text : {"args", "env", "label", "file"}) mask_loads(shared, loads, text);
  drop_irregular_commands(shared, loads);
  return shared;
}

}  // namespace tokgate
