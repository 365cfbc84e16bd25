#include "read/unread_keys.hpp"

#include <algorithm>
#include <deque>

#include "base/text.hpp"
#include "host/fault.hpp"
#include "model/result_json.hpp"

namespace tokgate {
namespace {

// The members of an array are one key.
struct Key {
  std::string path;
  std::vector<tokgate_value*> leaves{};  ///< At any depth below it.
  std::vector<Key> members{};
};

void gather(Key& key, const tokgate_value& value, std::vector<Key*>& above) {
  constexpr std::size_t max_members = 1000;
  above.push_back(&key);
  if (value.kind >= TOKGATE_VALUE_BOOLEAN && value.kind <= TOKGATE_VALUE_STRING) {
    // The host made these nodes, and only lends them as constant.
    for (Key* each : above) each->leaves.push_back(const_cast<tokgate_value*>(&value));
  }
  for (const tokgate_value* member = value.first; member != nullptr; member = member->next) {
    const std::string_view name = value.kind == TOKGATE_VALUE_ARRAY ? "*" : sdk::view(member->key);
    const std::string path = std::string(key.path).append(key.path.empty() ? "" : ".").append(name);
    auto found =
        std::ranges::find_if(key.members, [&](const Key& known) { return known.path == path; });
    if (found == key.members.end() && key.members.size() == max_members) break;
    if (found == key.members.end()) found = key.members.insert(found, {path});
    gather(*found, *member, above);
  }
  above.pop_back();
}

// Changes some leaves for as long as it lives.
class Change {
 public:
  explicit Change(const std::vector<tokgate_value*>& leaves) : leaves_(leaves) {
    for (tokgate_value* leaf : leaves) {
      saved_.push_back(*leaf);
      const bool is_boolean = leaf->kind == TOKGATE_VALUE_BOOLEAN;
      const std::string& text = texts_.emplace_back(
          is_boolean
              ? leaf->number == 0 ? "true" : "false"
              : std::string("7").append(sdk::view(leaf->text).substr(leaf->number < 0 ? 1 : 0)));
      leaf->text = sdk::borrow(text);
      leaf->number = is_boolean ? 1 - leaf->number : sdk::parse_plain(text).value_or(0);
    }
  }
  Change(const Change&) = delete;
  Change& operator=(const Change&) = delete;
  ~Change() {
    for (std::size_t i = 0; i < saved_.size(); ++i) *leaves_[i] = saved_[i];
  }

 private:
  const std::vector<tokgate_value*>& leaves_;
  std::deque<tokgate_value> saved_;
  std::deque<std::string> texts_;
};

// Empty if there is no result.
std::string outcome_of(const std::function<Reading()>& read) {
  try {
    const Reading reading = read();
    JsonWriter json;
    json.begin_array();
    for (const Result& result : reading.results) {
      write_description(json.begin_object(), result);
      for (const auto& [name, figures] : result.metrics)
        json.set(name, figures.value).set(name, figures.stddev).set(name, figures.samples);
      json.set("answers", result.answers ? result.answers->digest : 0).end();
    }
    return reading.results.empty() ? "" : json.end().finish();
  } catch (const PluginFault&) {
    throw;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

std::optional<std::vector<std::string>> unread_keys(const tokgate_value& value,
                                                    const std::function<Reading()>& read) {
  constexpr std::size_t max_values_read = 20'000'000;
  const std::string usual = outcome_of(read);
  if (usual.empty()) return std::nullopt;
  Key root;
  std::vector<Key*> above;
  gather(root, value, above);
  std::size_t trials = max_values_read / (root.leaves.size() + 10'000);
  std::vector<std::string> unread;
  const std::function<void(const Key&)> search = [&](const Key& parent) {
    for (const Key& key : parent.members) {
      if (key.leaves.empty() || trials == 0) continue;
      --trials;
      const auto is_read = [&] {
        const Change change(key.leaves);
        return outcome_of(read) != usual;
      };
      is_read() ? search(key) : unread.push_back(key.path);
    }
  };
  search(root);
  return unread;
}

}  // namespace tokgate
