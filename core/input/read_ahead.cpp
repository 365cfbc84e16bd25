#include "input/read_ahead.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <future>
#include <mutex>
#include <system_error>
#include <utility>

namespace tokgate {
namespace {

using Batch = LineBatches::Batch;

constexpr std::size_t batch_bytes = 1 << 17;
constexpr std::size_t max_waiting_bytes = 8 * batch_bytes;

struct Abandoned : std::exception {};

class Channel {
 public:
  void put(Batch& batch) {
    std::unique_lock lock(mutex_);
    // It wakes only when there is room for several, since waking costs as much as a small batch.
    if (waiting_bytes_ >= max_waiting_bytes)
      changed_.wait(lock, [&] { return closed_ || has_room(); });
    if (closed_) throw Abandoned();
    waiting_bytes_ += batch.text.size();
    full_.push_back(std::exchange(batch, {}));
    if (!spare_.empty()) {
      batch = std::move(spare_.back());
      spare_.pop_back();
    }
    if (full_.size() == 1) changed_.notify_one();
  }

  /// False once it is closed and empty.
  bool take(Batch& batch) {
    std::unique_lock lock(mutex_);
    if (batch.text.size() == batch_bytes) spare_.push_back(std::move(batch));
    changed_.wait(lock, [&] { return closed_ || !full_.empty(); });
    if (full_.empty()) return false;
    batch = std::move(full_.front());
    full_.pop_front();
    waiting_bytes_ -= batch.text.size();
    if (has_room()) changed_.notify_one();
    return true;
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  bool has_room() const { return waiting_bytes_ <= max_waiting_bytes / 2; }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Batch> full_;
  std::vector<Batch> spare_;
  std::size_t waiting_bytes_ = 0;
  bool closed_ = false;
};

// However one side ends, the other must not wait for it.
struct Closer {
  ~Closer() { channel.close(); }
  Channel& channel;
};

}  // namespace

void LineBatches::flush() {
  if (!batch_.lines.empty()) exchange_(batch_);
  batch_.lines.clear();
  used_ = 0;
}

void LineBatches::start(std::size_t room) {
  flush();
  batch_.text.resize(std::max(room, batch_bytes));
  batch_.lines.reserve(max_lines);
}

bool read_ahead(const std::function<void(LineBatches&)>& produce,
                const std::function<void(std::span<const Line>)>& consume) {
  Channel channel;
  const auto fill = [&] {
    const Closer closer{channel};
    LineBatches batches([&](Batch& batch) { channel.put(batch); });
    try {
      produce(batches);
    } catch (...) {
      batches.flush();
      throw;
    }
    batches.flush();
  };
  std::future<void> producer;
  try {
    producer = std::async(std::launch::async, fill);
  } catch (const std::system_error&) {
    return false;
  }
  const Closer closer{channel};
  for (Batch batch; channel.take(batch);) consume(batch.lines);
  producer.get();
  return true;
}

}  // namespace tokgate
