// For a plugin that serves YAML files: taking their values, with errors that name the line.
#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "tokgate/metric.hpp"
#include "tokgate/value.hpp"

namespace tokgate::sdk::definition {

struct Mistake {
  std::uint64_t line;
  std::string cause;
  std::string advice;
};

[[noreturn]] inline void fail(Value at, std::string cause, std::string advice) {
  throw Mistake{at.line(), std::move(cause), std::move(advice)};
}

inline std::string in_quotes(std::string_view text) { return std::string("'").append(text) + "'"; }

inline void allow_keys(Value map, std::initializer_list<std::string_view> keys) {
  const std::string advice = "the keys here are " + join(keys, ", ");
  if (!map.is_object()) fail(map, "this must have keys and values", advice);
  for (const Value member : map) {
    if (!is_among(member.key(), keys))
      fail(member, "the key " + in_quotes(member.key()) + " is unknown", advice);
  }
}

/// Empty if it is absent.
inline std::string text_of(Value value) {
  if (!value.exists() || (value.is_string() && !value.text().empty()))
    return std::string(value.text());
  fail(value, (value.key().empty() ? "each item here" : in_quotes(value.key())) + " must be a text",
       "write one, in single quotes if it has a colon, a bracket or a #");
}

inline bool flag_of(Value value) {
  const std::string word = lowercase(text_of(value));
  if (!is_among(word, {"", "true", "false"}))
    fail(value, in_quotes(value.key()) + " can't be " + in_quotes(value.text()),
         "write true or false");
  return word == "true";
}

/// A text alone is a list of one.
inline std::vector<Value> items_of(Value list) {
  if (!list.is_array()) return list ? std::vector{list} : std::vector<Value>();
  std::vector<Value> items;
  for (const Value item : list) items.push_back(item);
  return items;
}

inline Better better_of(Value value) {
  const std::string better = text_of(value);
  if (!is_among(better, {"", "higher", "lower"}))
    fail(value, "'better' can't be " + in_quotes(better), "write higher or lower");
  return better.empty() ? Better::unknown : better == "higher" ? Better::higher : Better::lower;
}

/// What every such file starts with.
struct Head {
  std::string id;
  std::string version;
  std::string summary;

  void describe(tokgate_plugin& plugin) const {
    plugin.id = id.c_str();
    plugin.version = version.c_str();
    plugin.summary = summary.c_str();
  }
};

inline Head head_of(Value document, const std::string& file_key) {
  if (text_of(document[file_key]) != "1") {
    fail(document[file_key], "this version of the file's layout is not known to this tokgate",
         "write '" + file_key + ": 1', or upgrade tokgate");
  }
  const std::string id = text_of(document["id"]);
  if (id.empty() || !std::all_of(id.begin(), id.end(), is_id_character)) {
    fail(document["id"].otherwise(document), "it needs an id of letters, digits, '-', '_' and '.'",
         "write the plugin's name, as in 'id: acme'");
  }
  return {id, document["version"].exists() ? text_of(document["version"]) : "unversioned",
          std::string(trim(text_of(document["summary"])))};
}

/// For tokgate_plugin::define. `Served` is made from the document or throws Mistake, and has a
/// descriptor().
template <typename Served>
TOKGATE_LOCAL const tokgate_plugin* define(const tokgate_host* host,
                                           const tokgate_value* document) noexcept {
  static std::mutex mutex;
  static std::deque<Served> served;
  try {
    const std::scoped_lock lock(mutex);
    return served.emplace_back(Value(document)).descriptor();
  } catch (const Mistake& mistake) {
    static_cast<const tokgate_definition_v1*>(host->table(host, TOKGATE_DEFINITION_V1))
        ->reject(host, mistake.line, borrow(mistake.cause), borrow(mistake.advice));
  } catch (const std::exception& error) {
    host->fault(host, borrow(error.what()));
  }
  return nullptr;
}

}  // namespace tokgate::sdk::definition
