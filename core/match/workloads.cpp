#include "match/workloads.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "base/ranges.hpp"
#include "match/points.hpp"

namespace tokgate {
namespace {

constexpr double min_distance = 0.1;

struct Size {
  double tokens = 0;
  std::uint64_t requests = 0;
  std::size_t batch = 0;
  Result* result = nullptr;
};

double distance(const Size& a, const Size& b) {
  return std::abs(std::log1p(a.tokens) - std::log1p(b.tokens));
}

// Another seed draws other requests, so the mean of a few of them strays further.
bool are_alike(const Size& a, const Size& b) {
  const auto requests =
      static_cast<double>(std::max<std::uint64_t>(1, std::min(a.requests, b.requests)));
  return distance(a, b) <= std::clamp(3 / std::sqrt(requests), min_distance, 0.6);
}

struct Cluster {
  std::vector<Size> sizes;  ///< Smallest first.
  std::set<std::size_t> batches;
};

// Whether both were measured in one batch, or in turns.
bool coexist(const Cluster& a, const Cluster& b) {
  const auto is_of_both = [&](std::size_t batch) { return b.batches.contains(batch); };
  return std::ranges::any_of(a.batches, is_of_both) || alternate(a.batches, b.batches);
}

bool has_unlike_in_one_batch(std::span<const Size> sorted) {
  std::map<std::size_t, const Size*> smallest;
  return std::ranges::any_of(sorted, [&](const Size& size) {
    return !are_alike(*smallest.try_emplace(size.batch, &size).first->second, size);
  });
}

// Single linkage chains the steps of a sweep over the prompt's length, however far apart its ends
// are. So such a chain is cut at each step. Answers are left alone, as their sizes are chance.
void add_clusters(std::span<const Size> chain, Work work, std::vector<Cluster>& clusters) {
  const bool is_sweep = work == Work::sent && has_unlike_in_one_batch(chain);
  clusters.emplace_back();
  for (std::size_t i = 0; i < chain.size(); ++i) {
    if (is_sweep && i > 0 && distance(chain[i - 1], chain[i]) > min_distance)
      clusters.emplace_back();
    clusters.back().sizes.push_back(chain[i]);
    clusters.back().batches.insert(chain[i].batch);
  }
}

// Single-linkage clustering. Neighbours that never coexist are then joined, the nearest first.
std::vector<Cluster> clusters_of(std::vector<Size> sizes, Work work) {
  std::ranges::sort(sizes, [](const Size& a, const Size& b) {
    return std::tie(a.tokens, a.requests) < std::tie(b.tokens, b.requests);
  });
  std::vector<Cluster> clusters;
  for (std::size_t first = 0, end = 1; end <= sizes.size(); ++end) {
    if (end < sizes.size() && are_alike(sizes[end - 1], sizes[end])) continue;
    add_clusters(std::span(sizes).subspan(first, end - first), work, clusters);
    first = end;
  }
  const auto gap_before = [](auto cluster) {
    return distance(std::prev(cluster)->sizes.back(), cluster->sizes.front());
  };
  while (true) {
    auto nearest = clusters.end();
    for (auto next = clusters.begin() + 1; next != clusters.end(); ++next) {
      if (!coexist(*std::prev(next), *next) &&
          (nearest == clusters.end() || gap_before(next) < gap_before(nearest)))
        nearest = next;
    }
    if (nearest == clusters.end()) return clusters;
    Cluster& joined = *std::prev(nearest);
    append_range(joined.sizes, nearest->sizes);
    joined.batches.merge(nearest->batches);
    clusters.erase(nearest);
  }
}

const Size& oldest_of(const Cluster& cluster) {
  return *std::ranges::min_element(cluster.sizes, {}, &Size::batch);
}

// A case may have gained a dimension since it was recorded, so like sizes share a name across the
// cases of a format. Within a case, each name is used once.
void name_clusters(const std::string& metric, std::vector<std::vector<Cluster>> cases) {
  std::ranges::stable_sort(cases, [](const auto& a, const auto& b) {
    return oldest_of(a.front()).batch < oldest_of(b.front()).batch;
  });
  std::vector<std::pair<Size, std::string>> names;
  for (const std::vector<Cluster>& clusters : cases) {
    std::set<std::string> used;
    for (const Cluster& cluster : clusters) {
      const Size& size = oldest_of(cluster);
      auto named = std::ranges::find_if(names, [&](const auto& entry) {
        return distance(entry.first, size) <= min_distance && !used.contains(entry.second);
      });
      if (named == names.end())
        named = names.emplace(named, size, fmt::format("~{:.0f}", size.tokens));
      used.insert(named->second);
      for (const Size& member : cluster.sizes) member.result->id.dimensions[metric] = named->second;
    }
  }
}

void separate_by(const std::string& metric, Work work, std::span<const Batch> batches) {
  std::map<Case, std::vector<Size>> sizes;
  for (std::size_t batch = 0; batch < batches.size(); ++batch) {
    for (Result& result : batches[batch]) {
      const Measurement* size = find_metric(result, metric);
      if (size != nullptr && size->value >= 0)
        sizes[result.id].push_back({size->value, size->n, batch, &result});
    }
  }
  std::map<std::string, std::vector<std::vector<Cluster>>> by_format;
  for (auto& [id, of_case] : sizes) {
    if (std::vector<Cluster> clusters = clusters_of(std::move(of_case), work); clusters.size() > 1)
      by_format[id.format].push_back(std::move(clusters));
  }
  for (auto& entry : by_format) name_clusters(metric, std::move(entry.second));
}

}  // namespace

void separate_workloads(std::span<const Batch> batches, const Catalog& metrics,
                        std::span<const std::string> dropped_dimensions) {
  std::vector<std::string> sizes;
  for (const Work work : {Work::sent, Work::returned}) {
    for (const auto& [name, info] : metrics) {
      if (info.work == work) sizes.push_back(name);
    }
  }
  // An earlier call saw fewer batches.
  for (const Batch batch : batches) {
    for (Result& result : batch) {
      for (const std::string& metric : sizes) {
        if (result.metrics.contains(metric)) result.id.dimensions.erase(metric);
      }
    }
  }
  for (const std::string& metric : sizes) {
    if (!contains(dropped_dimensions, metric))
      separate_by(metric, info_of(metrics, metric).work, batches);
  }
}

bool is_separated(const Case& id, const Catalog& metrics) {
  return std::ranges::any_of(id.dimensions, [&](const auto& entry) {
    return info_of(metrics, entry.first).work != Work::none;
  });
}

}  // namespace tokgate
