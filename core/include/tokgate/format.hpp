// A format plugin in C++: a class with a constructor from Output, and any of these.
//
//   static constexpr std::array markers{"..."};    with Reply line(const Line&)
//   static constexpr std::array programs{"..."};
//   static constexpr std::array metric_names{"..."};    what it gives; * stands for any text
//   bool header(Value);  bool row(Value);  bool json(Value);    true claims the piece
//   bool ragged_row(Value);    a CSV row with too few or too many cells
//   void finish();
//
// Its tokgate_plugin_entry returns format_plugin<Class>(id, version, summary), or, to declare new
// metrics as metric.hpp does, format_plugin<Class, array>(id, version, summary).
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "tokgate/output.hpp"
#include "tokgate/value.hpp"

namespace tokgate::sdk {

struct Line {
  std::string_view text;
  std::uint64_t number = 0;
  bool unterminated = false;
};

enum class Reply : std::int32_t {
  ignored = TOKGATE_OK,
  claimed = TOKGATE_CLAIMED,
  waiting = TOKGATE_AWAKE,                      ///< Not mine, but more of mine should follow.
  continuing = TOKGATE_CLAIMED | TOKGATE_AWAKE  ///< Mine, and more should follow.
};

constexpr Reply claimed_if(bool mine) { return mine ? Reply::claimed : Reply::ignored; }

/// For a class that hands each line to several readers.
constexpr Reply operator|(Reply a, Reply b) {
  return static_cast<Reply>(static_cast<std::int32_t>(a) | static_cast<std::int32_t>(b));
}

/// For a class whose markers come from several lists.
template <std::size_t A, std::size_t B>
constexpr std::array<const char*, A + B> concat(const std::array<const char*, A>& first,
                                                const std::array<const char*, B>& second) {
  std::array<const char*, A + B> all{};
  std::copy(second.begin(), second.end(), std::copy(first.begin(), first.end(), all.begin()));
  return all;
}

namespace detail {

// clang-format off
template <typename R> concept ReadsLines = requires(R r) { r.line(Line{}); };
template <typename R> concept ReadsHeaders = requires(R r) { r.header(Value()); };
template <typename R> concept ReadsRows = requires(R r) { r.row(Value()); };
template <typename R> concept ReadsRaggedRows = requires(R r) { r.ragged_row(Value()); };
template <typename R> concept ReadsJson = requires(R r) { r.json(Value()); };
template <typename R> concept Finishes = requires(R r) { r.finish(); };
template <typename R> concept NamesPrograms = requires { R::programs; };
template <typename R> concept NamesMetrics = requires { R::metric_names; };
// clang-format on

template <typename Reader>
Reply offer(Reader& reader, const tokgate_piece& piece) {
  const Value value(piece.value);
  if constexpr (ReadsLines<Reader>) {
    const bool unterminated = (piece.flags & TOKGATE_PIECE_UNTERMINATED) != 0;
    if (piece.kind == TOKGATE_PIECE_LINE) {
      return reader.line({view(piece.text), piece.line, unterminated});
    }
  }
  if constexpr (ReadsHeaders<Reader>) {
    if (piece.kind == TOKGATE_PIECE_HEADER) return claimed_if(reader.header(value));
  }
  if constexpr (ReadsRows<Reader>) {
    if (piece.kind == TOKGATE_PIECE_ROW) return claimed_if(reader.row(value));
  }
  if constexpr (ReadsRaggedRows<Reader>) {
    if (piece.kind == TOKGATE_PIECE_RAGGED_ROW) return claimed_if(reader.ragged_row(value));
  }
  if constexpr (ReadsJson<Reader>) {
    if (piece.kind == TOKGATE_PIECE_JSON) return claimed_if(reader.json(value));
  }
  return Reply::ignored;
}

template <typename Reader>
struct Adapter {
  explicit Adapter(const tokgate_host* caller) : host(caller), reader(Output(caller)) {}

  static void* open(const tokgate_host* host) noexcept {
    std::unique_ptr<Adapter> self;
    guarded(host, [&] {
      self = std::make_unique<Adapter>(host);
      return TOKGATE_OK;
    });
    return self.release();
  }
  static std::int32_t read(void* state, const tokgate_piece* piece) noexcept {
    auto& self = *static_cast<Adapter*>(state);
    return guarded(self.host,
                   [&] { return static_cast<std::int32_t>(offer(self.reader, *piece)); });
  }
  static std::int32_t finish(void* state) noexcept {
    auto& self = *static_cast<Adapter*>(state);
    return guarded(self.host, [&] {
      if constexpr (Finishes<Reader>) self.reader.finish();
      return TOKGATE_OK;
    });
  }
  static void close(void* state) noexcept { delete static_cast<Adapter*>(state); }

  const tokgate_host* host;
  Reader reader;
};

template <typename Reader>
TOKGATE_LOCAL tokgate_format format_table() {
  constexpr std::array<const char*, 1> terminator{};
  tokgate_format format{};
  format.size = sizeof(tokgate_format);
  if constexpr (ReadsLines<Reader>) {
    static constexpr auto markers = concat(Reader::markers, terminator);
    format.markers = markers.data();
    format.pieces |= TOKGATE_PIECE_LINE;
  }
  if constexpr (NamesPrograms<Reader>) {
    static constexpr auto programs = concat(Reader::programs, terminator);
    format.programs = programs.data();
  }
  if constexpr (NamesMetrics<Reader>) {
    static constexpr auto names = concat(Reader::metric_names, terminator);
    format.metric_names = names.data();
  }
  if constexpr (ReadsHeaders<Reader>) format.pieces |= TOKGATE_PIECE_HEADER;
  if constexpr (ReadsRows<Reader>) format.pieces |= TOKGATE_PIECE_ROW;
  if constexpr (ReadsRaggedRows<Reader>) format.pieces |= TOKGATE_PIECE_RAGGED_ROW;
  if constexpr (ReadsJson<Reader>) format.pieces |= TOKGATE_PIECE_JSON;
  format.open = Adapter<Reader>::open;
  format.read = Adapter<Reader>::read;
  format.finish = Adapter<Reader>::finish;
  format.close = Adapter<Reader>::close;
  return format;
}

}  // namespace detail

template <typename Reader>
TOKGATE_LOCAL const tokgate_plugin* format_plugin(const char* id, const char* version,
                                                  const char* summary) {
  static const tokgate_format format = detail::format_table<Reader>();
  static tokgate_plugin plugin = detail::descriptor(id, version, summary);
  plugin.format = &format;
  return &plugin;
}

template <typename Reader, const auto& Metrics>
TOKGATE_LOCAL const tokgate_plugin* format_plugin(const char* id, const char* version,
                                                  const char* summary) {
  static tokgate_plugin plugin = *format_plugin<Reader>(id, version, summary);
  plugin.metrics = detail::listed<Metrics>();
  return &plugin;
}

}  // namespace tokgate::sdk
