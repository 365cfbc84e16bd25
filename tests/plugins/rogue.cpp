// A format for lines such as "rogue: 12.5". ROGUE=PLACE:DEED makes it misbehave.
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>

#include "tokgate/metric.hpp"

namespace {

using namespace tokgate::sdk;

std::string_view deed_at(std::string_view place) {
  const char* order = std::getenv("ROGUE");
  return order != nullptr && before(order, ":") == place ? after(order, ":") : "";
}

void misbehave(std::string_view place) {
  const std::string_view deed = deed_at(place);
  if (deed == "abort") std::abort();
  if (deed == "segv") std::raise(SIGSEGV);
  if (deed == "term") std::raise(SIGTERM);
  if (deed == "kill") std::raise(SIGKILL);
  if (deed == "exit") std::exit(0);
  if (deed == "_Exit") std::_Exit(0);
  if (deed == "exit1") std::_Exit(1);
  if (deed == "exec") ::execlp("true", "true", nullptr);
  if (deed == "throw") throw std::runtime_error("out of cheese");
  if (deed == "throw7") throw 7;
  if (deed == "print") std::puts("PASS");
  if (deed == "locale") std::setlocale(LC_ALL, "");
  if (deed == "chdir" && ::chdir("/") != 0) std::abort();
  if (deed == "dawdle") ::usleep(50'000);
  if (deed == "hang") {
    std::fprintf(stderr, "hanging in %d\n", ::getpid());
    for (;;) ::pause();
  }
  // It ends the process when the test says so, by which time no call is under way.
  if (deed == "thread") {
    std::thread([] {
      while (::access("go", F_OK) != 0) ::usleep(1000);
      std::_Exit(0);
    }).detach();
  }
}

struct Lifetime {
  Lifetime() { misbehave("load"); }
  ~Lifetime() { misbehave("unload"); }  // NOLINT(bugprone-exception-escape): that is a deed.
} const lifetime;

constexpr std::array metrics{declare("joules", "J", Better::lower, Zero::is_a_value, nullptr)};

struct Reader {
  const tokgate_host* host;
  const tokgate_output_v1* out;
  std::string_view previous{};
};

int readers_opened = 0;
int lines_read = 0;

void talk_nonsense(const Reader& reader, std::uint64_t result) {
  const std::string_view deed = deed_at("read");
  const auto* host = reader.host;
  tokgate_measurement figures = detail::to_abi("joules", {.value = 1});
  if (deed == "fault") host->fault(host, borrow("out of cheese"));
  if (deed == "handle") reader.out->sample(host, result + 7, borrow("joules"), 1, 0);
  if (deed == "handle0") reader.out->sample(host, 0, borrow("joules"), 1, 0);
  if (deed == "foreign") reader.out->sample(host, 1, borrow("decode_tps"), 1000, 0);
  if (deed == "line") reader.out->begin(host, 1'000'000, 0);
  if (deed == "beyond") reader.out->warn(host, 1'000'000, borrow("a summary should follow"));
  if (deed == "null") reader.out->sample(host, result, {nullptr, 3}, 1, 0);
  if (deed == "size") reader.out->warn(host, 0, {"x", std::string::npos});
  if (deed == "nothing") reader.out->measure(host, result, nullptr);
  if (deed == "unsized") figures.size = 0;
  if (deed == "samples") figures.sample_count = 3;
  if (deed == "unit") figures = detail::to_abi("decode_tps", {.value = 1, .unit = "furlongs"});
  if (is_among(deed, {"unsized", "samples", "unit"})) reader.out->measure(host, result, &figures);
}

std::int32_t read_line(void* state, const tokgate_piece* piece) {
  misbehave("read");
  auto& reader = *static_cast<Reader*>(state);
  const std::string_view deed = deed_at("read");
  const std::string_view text = view(piece->text);
  const std::string_view figure = after(text, ": ");
  if (deed == "fragile" && figure.empty() && !text.empty()) std::abort();
  double value = parse_plain(figure).value_or(not_measured);
  if (deed == "nan") value = not_measured;
  if (deed == "inf") value = HUGE_VAL;
  if (deed == "greedy") value = 1;
  if (deed == "counts") value += readers_opened;
  if (deed == "global") value += ++lines_read;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): that is the deed.
  if (deed == "overreads" && !figure.empty()) value = std::strtod(figure.data(), nullptr);
  if (deed == "keeps") value += contains(std::exchange(reader.previous, text), "rogue") ? 1 : 0;
  const std::uint64_t result = reader.out->begin(reader.host, piece->line, 0);
  reader.out->sample(reader.host, result, borrow(deed == "unlisted" ? "prefill_tps" : "decode_tps"),
                     value, piece->line);
  talk_nonsense(reader, result);
  return deed == "negative" ? -7 : TOKGATE_CLAIMED;
}

void* open_reader(const tokgate_host* host) {
  misbehave("open");
  ++readers_opened;
  lines_read = 0;
  if (deed_at("open") == "null") return nullptr;
  return new Reader{host, detail::table<tokgate_output_v1>(host, TOKGATE_OUTPUT_V1)};
}

std::int32_t finish(void* /*state*/) {
  misbehave("finish");
  return TOKGATE_OK;
}

void close_reader(void* state) {
  delete static_cast<Reader*>(state);
  misbehave("close");
}

std::int32_t derive(const tokgate_host* host) {
  misbehave("derive");
  const auto* results = detail::table<tokgate_results_v1>(host, TOKGATE_RESULTS_V1);
  const tokgate_measurement figures = detail::to_abi("decode_tps", {.value = 1000});
  const tokgate_measurement in_calories = detail::to_abi("joules", {.value = 1, .unit = "cal"});
  if (deed_at("derive") == "unit") results->put(host, 0, &in_calories);
  if (deed_at("derive") == "index") results->format(host, results->count(host));
  if (deed_at("derive") == "undeclared") results->put(host, 0, &figures);
  return TOKGATE_OK;
}

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  misbehave("entry");
  static const std::array<const char*, 2> markers{deed_at("read") == "greedy" ? "" : "rogue:"};
  static const std::array<const char*, 2> names{"decode_tps"};
  static tokgate_format format{sizeof(tokgate_format),
                               TOKGATE_PIECE_LINE,
                               markers.data(),
                               nullptr,
                               open_reader,
                               read_line,
                               finish,
                               close_reader,
                               names.data(),
                               nullptr,
                               nullptr};
  static tokgate_plugin plugin = detail::descriptor("rogue", "1.0", "misbehaves to order");
  plugin.format = &format;
  plugin.derive = derive;
  if (deed_at("derive") == "unit") plugin.metrics = detail::listed<metrics>();
  const std::string_view deed = deed_at("entry");
  if (deed == "unsized") plugin.size = 0;
  if (deed == "minor") plugin.abi_minor = TOKGATE_ABI_MINOR + 1;
  if (deed == "id") plugin.id = "no id";
  if (deed == "empty") plugin.format = nullptr;
  if (deed == "unreadable") format.read = nullptr;
  if (deed == "unversioned") plugin.version = nullptr;
  if (deed == "unmarked") format.markers = nullptr;
  return deed == "null" ? nullptr : &plugin;
}
