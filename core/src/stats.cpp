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

std::int64_t Stats::rejected_for(Reason reason) const {
  return rejected_by_reason.at(static_cast<std::size_t>(reason));
}

std::int64_t Stats::dropped_for(Reason reason) const {
  return dropped_by_reason.at(static_cast<std::size_t>(reason));
}

}  // namespace dynpool
