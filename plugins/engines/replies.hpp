// The text of a server's replies, whole or streamed: OpenAI's shapes, llama.cpp's and Ollama's.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "tokgate/output.hpp"

namespace tokgate::sdk {

namespace detail {

// Ollama gives a call's arguments as an object, and the others as a string.
inline void append_leaves(std::string& text, Value value) {
  text += value.text();
  for (const Value member : value) append_leaves(text.append(member.key()), member);
}

}  // namespace detail

/// What the model wrote in one reply or chunk. Nothing if it has no text field.
inline std::optional<std::string> text_in(Value reply) {
  const Value choice = (*reply["choices"].begin()).otherwise(reply);
  const Value inner = choice["message"].otherwise(choice["delta"]);
  const Value message = inner.is_object() ? inner : choice;
  std::optional<std::string> text;
  const auto add = [&](Value part) {
    if (part.is_string()) text = std::move(text).value_or("").append(part.text());
  };
  add(message["reasoning_content"].otherwise(message["reasoning"]).otherwise(message["thinking"]));
  add(message["content"].otherwise(message["text"]).otherwise(message["response"]));
  for (const Value call : message["tool_calls"]) {
    if (!text) text.emplace();
    detail::append_leaves(text->append(call["function"]["name"].text()),
                          call["function"]["arguments"]);
  }
  return text;
}

inline constexpr const char* broken_stream = "this stream breaks off before its last chunk";

/// Gathers the text of the replies that are under way, by their ids.
class Streams {
 public:
  /// `is_chunk` says that more of it is to come. Returns whether it had a text field.
  bool add(std::string_view id, Value reply, bool is_chunk) {
    constexpr std::size_t max_streams = 4096;
    const std::optional<std::string> text = text_in(reply);
    if (!text) return false;
    // Bounds the memory of finished replies that nobody takes, since they have no timings.
    if (streams_.size() > max_streams)
      std::erase_if(streams_, [](const auto& entry) { return !entry.second.is_open; });
    Stream& stream = streams_[std::string(id)];
    if (!stream.is_open) stream.text.clear();
    // If only a stream's last chunk was saved, its text is unknown rather than empty.
    const bool ends_stream =
        reply["choices"].at("0.delta") || reply.at("generation_settings.stream").is_true();
    stream.is_known = stream.is_open || is_chunk || !ends_stream;
    stream.text += *text;
    stream.is_open = is_chunk;
    return true;
  }

  /// What has come since the last call for that id. Nothing if that isn't known.
  std::optional<std::string> take(std::string_view id, bool is_last = true) {
    const auto found = streams_.find(id);
    if (found == streams_.end()) return std::nullopt;
    std::optional<std::string> text;
    if (found->second.is_known) text = std::exchange(found->second.text, {});
    if (is_last) streams_.erase(found);
    return text;
  }

 private:
  struct Stream {
    std::string text;
    bool is_open = false;
    bool is_known = false;
  };

  std::map<std::string, Stream, std::less<>> streams_;
};

/// The streams whose last chunk hasn't come, by their ids.
class OpenStreams {
 public:
  void take(std::string_view id, bool is_chunk, std::uint64_t line) {
    constexpr std::size_t max_streams = 4096;
    latest_ = id;
    if (!is_chunk) return end_latest();
    if (lines_.size() < max_streams) lines_.try_emplace(latest_, line);
  }

  /// An error names no stream, and stands in for the last chunk of the latest.
  void end_latest() { lines_.erase(latest_); }

  /// The lines at which they began, in order. None is open afterwards.
  std::set<std::uint64_t> release() {
    std::set<std::uint64_t> lines;
    for (const auto& entry : std::exchange(lines_, {})) lines.insert(entry.second);
    return lines;
  }

 private:
  std::map<std::string, std::uint64_t> lines_;
  std::string latest_;
};

inline Answer answer_of(const std::optional<std::string>& text, double tokens, std::uint64_t line,
                        std::string_view prompt = {}) {
  return {text ? std::string_view(*text) : "", tokens, prompt, line, !text || tokens == 0};
}

}  // namespace tokgate::sdk
