#include <fmt/format.h>

#include <map>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "report/listing/explanation.hpp"

namespace tokgate {
namespace {

constexpr std::size_t max_listed = 20;

std::string lines_text(const LineSet& lines, bool verbose) {
  std::vector<std::string> parts;
  std::uint64_t left = lines.count;
  for (const LineSpan& span : lines.spans) {
    if (!verbose && parts.size() == max_listed) break;
    parts.push_back(span.first == span.last ? std::to_string(span.first)
                                            : fmt::format("{}-{}", span.first, span.last));
    left -= span.last - span.first + 1;
  }
  if (parts.empty()) return "no line";
  return fmt::format("{} {}{}", lines.count == 1 ? "line" : "lines", sdk::join(parts, ", "),
                     left == 0 ? "" : fmt::format(" and {} more", left));
}

// One statement about some lines, which text and HTML both show.
struct Entry {
  Cell lead;
  std::string text;
  std::string quote{};
};

std::vector<const Drop*> in_order(const Explanation& explanation) {
  std::vector<const Drop*> drops = pointers_to(explanation.drops);
  std::ranges::stable_sort(drops, {}, [](const Drop* drop) {
    return drop->lines.spans.empty() ? 0 : drop->lines.spans.front().first;
  });
  return drops;
}

void append(std::vector<Entry>& entries, std::vector<Entry> more, bool verbose) {
  if (!verbose && more.size() > max_listed + 1) {
    more[max_listed] = {{},
                        fmt::format("and {} more; --verbose lists them", more.size() - max_listed)};
    more.resize(max_listed + 1);
  }
  append_range(entries, more);
}

std::vector<Entry> claims_of(const Explanation& explanation, bool verbose) {
  std::vector<Entry> entries;
  // Related tools share their start-up lines, so many plugins may claim the same ones in vain.
  std::map<std::string, std::vector<std::string>> in_vain;
  for (const auto& [id, claim] : explanation.claims) {
    const std::string lines = lines_text(claim.lines, verbose);
    if (claim.results == 0) {
      in_vain[lines].push_back(id);
    } else {
      entries.push_back({{"claimed", Tone::green},
                         fmt::format("{} by {}: {}", lines, id, counted(claim.results, "result"))});
    }
  }
  for (const auto& [lines, ids] : in_vain)
    entries.push_back(
        {{"claimed"}, fmt::format("{} by {}: no result", lines, sdk::join(ids, ", "))});
  if (entries.empty()) entries.push_back({{"claimed", Tone::red}, "no line, by any plugin"});
  return entries;
}

std::vector<Entry> entries_of(const Explanation& explanation, bool verbose) {
  std::vector<Entry> entries = claims_of(explanation, verbose);
  std::vector<Entry> log_context;
  log_context.reserve(explanation.log_context.size());
  for (const auto& [line, caption] : explanation.log_context)
    log_context.push_back(
        {{"named"}, fmt::format("line {} gives {}={}", line, caption.dimension, caption.text)});
  append(entries, std::move(log_context), verbose);
  std::vector<Entry> drops;
  for (const Drop* drop : in_order(explanation)) {
    drops.push_back({{"dropped", Tone::yellow},
                     fmt::format("{}{}{}: {}", lines_text(drop->lines, verbose),
                                 drop->plugin.empty() ? "" : " by ", drop->plugin, drop->reason),
                     drop->text});
  }
  append(entries, std::move(drops), verbose);
  for (const auto& [id, keys] : explanation.unread)
    entries.push_back(
        {{"unread"},
         fmt::format("by {}: {}", id, some_of(keys, verbose ? keys.size() : max_listed))});
  return entries;
}

void write_lines(JsonWriter& json, const LineSet& lines) {
  json.set("count", lines.count).key("lines").begin_array();
  for (const LineSpan& span : lines.spans) json.begin_array().add(span.first).add(span.last).end();
  json.end();
}

}  // namespace

std::string heading_of(const Explanation& explanation) {
  return fmt::format("{}: what became of its {}", explanation.file,
                     counted(explanation.lines, "line"));
}

void write_explanations(Page& page, std::span<const Explanation> explanations, bool verbose) {
  constexpr std::size_t indent = 11;
  for (const Explanation& explanation : explanations) {
    page.gap();
    page.paragraph({heading_of(explanation), Tone::bold});
    for (const Entry& entry : entries_of(explanation, verbose)) {
      page.paragraph({"  " + entry.lead.text, entry.lead.tone}, indent, {entry.text});
      if (!entry.quote.empty())
        page.paragraph({std::string(indent, ' ') + "|", Tone::dim}, indent + 2,
                       {entry.quote, Tone::dim});
    }
  }
}

void write_explanations(JsonWriter& json, std::span<const Explanation> explanations) {
  json.key("explanation").begin_array();
  for (const Explanation& explanation : explanations) {
    json.begin_object().set("file", explanation.file).set("lines", explanation.lines);
    json.key("claimed").begin_array();
    for (const auto& [id, claim] : explanation.claims) {
      json.begin_object().set("plugin", id).set("path", claim.path);
      write_lines(json.set("results", claim.results), claim.lines);
      json.end();
    }
    json.end().key("named").begin_array();
    for (const auto& [line, caption] : explanation.log_context) {
      json.begin_object().set("line", line).set("dimension", caption.dimension);
      json.set("value", caption.text).end();
    }
    json.end().key("dropped").begin_array();
    for (const Drop* drop : in_order(explanation)) {
      json.begin_object().set_or_null("plugin", drop->plugin).set("reason", drop->reason);
      write_lines(json.set_or_null("text", drop->text), drop->lines);
      json.end();
    }
    json.end().key("unread").begin_array();
    for (const auto& [id, keys] : explanation.unread)
      json.begin_object().set("plugin", id).set("keys", keys).end();
    json.end().end();
  }
  json.end();
}

std::vector<std::string> sentences_of(const Explanation& explanation, bool verbose) {
  return mapped(entries_of(explanation, verbose), [](const Entry& entry) {
    return fmt::format("{} {}{}{}", entry.lead.text, entry.text,
                       entry.quote.empty() ? "" : ". It reads: ", entry.quote);
  });
}

}  // namespace tokgate
