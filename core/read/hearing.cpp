#include "read/hearing.hpp"

#include <algorithm>
#include <utility>

#include "base/digest.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace tokgate {

class Hearing::Listener : public Call {
 public:
  Listener(const Plugin& plugin, const std::string& input)
      : Call(plugin, {input}, TOKGATE_TALLY_V1, &table), calls_(plugin.listener.value()) {}

  ~Listener() {
    if (state_ == nullptr || calls_.close == nullptr) return;
    const ForeignCall watched(plugin().path, at());
    calls_.close(state_);
  }

  void hear(const tokgate_answer& answer) {
    move_to(answer.line);
    invoke([&]() -> std::int32_t {
      if (state_ == nullptr) state_ = calls_.open(host());
      if (state_ != nullptr) return calls_.hear(state_, &answer);
      host()->fault(host(), sdk::borrow("its open returned NULL"));
      return TOKGATE_FAULT;
    });
  }

  void finish(Result& result) {
    move_to(0);
    invoke([&] { return calls_.finish(state_); });
    for (auto& [metric, figures] : metrics_)
      result.metrics.insert_or_assign(metric, std::move(figures));
  }

 private:
  void put(const tokgate_measurement* given, const tokgate_answer* first) {
    constexpr std::size_t excerpt_bytes = 1024;
    auto [metric, figures] = declared_measurement(given, plugin());
    if (!figures) return;
    if (first != nullptr) {
      const tokgate_answer answer = checked(first);
      figures->line = answer.line;
      figures->first = std::make_shared<const Instance>(
          Instance{answer.position,
                   well_formed(sdk::view(answer.text).substr(0, excerpt_bytes)),
                   {at().file, answer.line}});
    }
    metrics_.insert_or_assign(std::move(metric), std::move(*figures));
  }

  static constexpr tokgate_tally_v1 table{sizeof(tokgate_tally_v1), serve<&Listener::put>};

  tokgate_listener calls_;
  void* state_ = nullptr;
  std::map<std::string, Measurement> metrics_;
};

Hearing::Hearing(const Audience& audience, const std::string& input, std::size_t& room)
    : audience_(audience), room_(room), answers_{.file = input} {
  listeners_.reserve(audience.listeners.size());
  for (const Plugin* plugin : audience.listeners)
    listeners_.push_back(std::make_unique<Listener>(*plugin, input));
}

Hearing::~Hearing() = default;

// Replies arrive in any order, so only a repeated prompt is told apart by its turn.
std::uint64_t Hearing::request_of(const tokgate_answer& answer) {
  const std::string_view prompt = sdk::view(answer.prompt);
  if (prompt.empty()) return fast_digest({}, position_);
  const std::uint64_t hash = fast_digest(prompt);
  return fast_digest({}, hash + times_asked_[hash]++);
}

void Hearing::hear(tokgate_answer answer) {
  answer.position = ++position_;
  const std::uint64_t request = request_of(answer);
  if ((answer.flags & TOKGATE_ANSWER_ABSENT) != 0) return;
  for (const auto& listener : listeners_) listener->hear(answer);
  remember(answer, request);
}

// The sample is the requests with the lowest hashes, so that two runs choose the same.
void Hearing::remember(const tokgate_answer& answer, std::uint64_t request) {
  constexpr std::size_t sample_size = 128;
  const std::string_view text = sdk::view(answer.text);
  const std::uint64_t hash = fast_digest(text, request);
  ++answers_.count;
  answers_.digest += hash;
  if (audience_.keeps_all) {
    WholeAnswer& whole =
        answers_.all.emplace_back(WholeAnswer{request, hash, answer.position, answer.line});
    if (text.size() <= room_) room_ -= whole.text.emplace(text).size();
  }
  if (sample_.size() == sample_size && request > sample_.rbegin()->first) return;
  Fingerprint& print = sample_[request] = {static_cast<std::uint32_t>(request & 0xffffff)};
  for (std::size_t i = 0; i < beginnings.size(); ++i)
    print.hashes.at(i) =
        static_cast<std::uint8_t>(fast_digest(text.substr(0, beginnings.at(i)), request));
  if (sample_.size() > sample_size) sample_.erase(std::prev(sample_.end()));
}

void Hearing::finish(Result& result) {
  if (answers_.count == 0) return;
  for (const auto& listener : listeners_) listener->finish(result);
  for (const auto& entry : sample_) answers_.sample.push_back(entry.second);
  std::ranges::stable_sort(answers_.sample, {}, &Fingerprint::request);
  result.answers = std::make_shared<const Answers>(std::move(answers_));
}

}  // namespace tokgate
