// A format for tokgate. tokgate/format.hpp lists what else this class can have, for tables and
// JSON.
#include <tokgate/format.hpp>

namespace {

using namespace tokgate::sdk;

// One is made for each input.
class Reader {
 public:
  // Only lines with one of these are offered.
  static constexpr std::array markers{"@ID@: model="};
  static constexpr std::array metric_names{"decode_tps", "output_tokens"};

  explicit Reader(Output out) : out_(out) {}

  Reply line(const Line& line) {
    // End with the unit: a figure with nothing behind it may have been cut in half.
    const auto figures = scan<2>(line.text, "decoded {} tokens at {} tok/s");
    if (!figures) {
      out_.warn(line.number, "this line is cut off or garbled, and was left out");
      return Reply::claimed;
    }
    // A result is one run of one case. To pool several lines, keep it and add more samples.
    const Result result = out_.begin(line.number);
    result.dimension("model", before(after(line.text, "model="), " "));
    result.sample("output_tokens", out_.count((*figures)[0], line.number), line.number);
    result.sample("decode_tps", out_.number((*figures)[1], line.number), line.number);
    return Reply::claimed;
  }

 private:
  Output out_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Reader>("@ID@", "0.1", "decode speed, as @ID@ prints it");
}
