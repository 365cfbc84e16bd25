#include <numeric>
#include <tuple>

#include "base/ranges.hpp"
#include "baseline/record.hpp"

namespace tokgate {
namespace {

// For each record, whether it is that decision or was made with it in the folder.
std::vector<bool> followers_of(const std::vector<Record>& records, std::size_t decision) {
  const std::string reference = reference_to(records[decision]);
  std::vector<bool> followers(records.size());
  for (std::size_t i = decision; i < records.size(); ++i) {
    const auto& follows = records[i].follows;
    followers[i] = i == decision || !follows || contains(*follows, reference);
  }
  return followers;
}

}  // namespace

void put_in_order(std::vector<Record>& records) {
  std::ranges::stable_sort(records, [](const Record& a, const Record& b) {
    return std::tie(a.sequence, a.digest) < std::tie(b.sequence, b.digest);
  });
  std::vector<std::vector<bool>> decisions;
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (is_decision(records[i]) && records[i].follows)
      decisions.push_back(followers_of(records, i));
  }
  // The decision with fewer followers was merged later, so it moves last.
  std::ranges::stable_sort(decisions, [](const auto& a, const auto& b) {
    return std::ranges::count(a, true) > std::ranges::count(b, true);
  });
  std::vector<std::size_t> order(records.size());
  std::iota(order.begin(), order.end(), 0);
  for (const std::vector<bool>& followers : decisions)
    std::stable_partition(order.begin(), order.end(), [&](std::size_t i) { return !followers[i]; });
  std::vector<Record> ordered;
  ordered.reserve(records.size());
  for (const std::size_t i : order) ordered.push_back(std::move(records[i]));
  records = std::move(ordered);
}

}  // namespace tokgate
