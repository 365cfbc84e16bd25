// Built with ThreadSanitizer, which fails the run on a data race.
#include "input/read_ahead.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <stdexcept>
#include <thread>

namespace tokgate::test {
namespace {

constexpr std::uint64_t line_count = 40'000;

// Some megabytes in all, so the queue fills and buffers are reused. A few lines exceed a batch.
std::string text_of(std::uint64_t number) {
  const std::size_t size = number % 9'000 == 0 ? 300'000 : number % 200;
  std::string text(size, static_cast<char>('a' + number % 26));
  return text;
}

void add_lines(LineBatches& batches, std::uint64_t first, std::uint64_t last) {
  for (std::uint64_t number = first; number <= last; ++number)
    batches.add({text_of(number), number}).marks = number * 3;
}

void let_the_other_side_wait() { std::this_thread::sleep_for(std::chrono::milliseconds(200)); }

struct Receiver {
  void operator()(std::span<const Line> lines) {
    for (const Line& line : lines) {
      ++count;
      if (line.number != count || line.marks != count * 3 || line.text != text_of(count)) ++damaged;
    }
  }

  std::uint64_t count = 0;
  std::uint64_t damaged = 0;
};

TEST(ReadAhead, ASlowConsumerGetsEveryLineInOrder) {
  Receiver receiver;
  std::thread::id producer = std::this_thread::get_id();
  const auto produce = [&](LineBatches& batches) {
    producer = std::this_thread::get_id();
    add_lines(batches, 1, line_count);
  };
  ASSERT_TRUE(read_ahead(produce, [&](std::span<const Line> lines) {
    if (receiver.count == 0) let_the_other_side_wait();
    receiver(lines);
  }));
  EXPECT_NE(producer, std::this_thread::get_id());
  EXPECT_EQ(receiver.count, line_count);
  EXPECT_EQ(receiver.damaged, 0U);
}

TEST(ReadAhead, ASlowProducersErrorComesAfterAllOfItsLines) {
  Receiver receiver;
  const auto produce = [](LineBatches& batches) {
    add_lines(batches, 1, line_count / 2);
    let_the_other_side_wait();
    add_lines(batches, line_count / 2 + 1, line_count);
    throw std::range_error("producer");
  };
  EXPECT_THROW(read_ahead(produce, std::ref(receiver)), std::range_error);
  EXPECT_EQ(receiver.count, line_count);
  EXPECT_EQ(receiver.damaged, 0U);
}

TEST(ReadAhead, AConsumersErrorEndsAProducerThatWaitsAtAFullQueue) {
  std::uint64_t made = 0;
  const auto never_end = [&](LineBatches& batches) {
    for (;;) batches.add({std::string(1000, 'x'), ++made});
  };
  const auto refuse = [](std::span<const Line>) {
    let_the_other_side_wait();
    throw std::domain_error("consumer");
  };
  EXPECT_THROW(read_ahead(never_end, refuse), std::domain_error);
  EXPECT_LT(made, 2000U) << "more than 2 MB were read ahead";
}

}  // namespace
}  // namespace tokgate::test
