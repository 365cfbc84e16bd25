// A format with words of its own, which also claims what two bundled formats read.
#include "tokgate/format.hpp"

namespace {

using namespace tokgate::sdk;

struct Anvil {
  static constexpr std::array markers{"anvil: "};
  static constexpr std::array programs{"anvil"};
  static constexpr auto words = concat(
      words_of(TOKGATE_WORD_INCIDENTAL_FLAG, {"--sparks*"}),
      words_of(TOKGATE_WORD_SWITCH, {"--ring"}), words_of(TOKGATE_WORD_SECRET_FLAG, {"--guild"}),
      words_of(TOKGATE_WORD_PROMPT_FLAG, {"--say"}), words_of(TOKGATE_WORD_BUILD_PREFIX, {"heat"}),
      words_of(TOKGATE_WORD_LOG_LINE, {"Bellows *"}),
      words_of(TOKGATE_WORD_TYPED_LINE, {"/quench"}),
      words_of(TOKGATE_WORD_ERROR_LINE, {"*hammer slipped*"}),
      words_of(TOKGATE_WORD_FATAL_LINE, {"Cracked at ?"}), words_of(1000, {"of a later ABI"}));

  explicit Anvil(Output output) : out(output) {}

  bool rate(std::string_view figure, std::uint64_t line) const {
    out.begin(line).sample("decode_tps", out.number(figure, line), line);
    return true;
  }
  Reply line(const Line& line) const {
    return claimed_if(rate(after(line.text, ": "), line.number));
  }
  bool json(Value entry) const {
    return entry["name"].text() == "forge" && rate(entry["value"].text(), entry.line());
  }
  static bool header(Value columns) { return columns["anvil"].exists(); }
  bool row(Value cells) const {
    return cells["anvil"].text() == "hot" && rate(cells["t/s"].text(), cells.line());
  }

  Output out;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Anvil>("anvil", "1.0", "for tests");
}
