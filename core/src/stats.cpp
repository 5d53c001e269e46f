#include "dynpool/stats.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace dynpool {

std::string_view to_string(PoolState state) {
  constexpr std::array<std::string_view, 4> names{"running", "draining", "stopping", "terminated"};
  return names.at(static_cast<std::size_t>(state));
}

std::int64_t Histogram::count() const { return std::reduce(buckets.begin(), buckets.end()); }

Histogram& Histogram::operator+=(const Histogram& other) {
  std::ranges::transform(buckets, other.buckets, buckets.begin(), std::plus{});
  sum_seconds += other.sum_seconds;
  return *this;
}

}  // namespace dynpool
