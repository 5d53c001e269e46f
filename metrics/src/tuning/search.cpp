#include "tuning/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "wording.hpp"

namespace dynpool::tuning {
namespace {

using namespace std::chrono_literals;

constexpr Duration shortest_measurement = 1s;
constexpr Duration long_measurement = 20s;
constexpr Duration longest_measurement = 1min;
constexpr double good_error = 0.04;
constexpr double least_growth = 0.25;
constexpr std::int64_t fewest_added = 2;
constexpr Duration first_rest = 30s;
constexpr int most_rest_doublings = 3;

/// The throughput at one size.
struct Measurement {
  /// Half a task stands in for none, so that ratios exist.
  explicit Measurement(const Load& load)
      : throughput{std::max(load.tasks, 0.5) / load.seconds},
        error{std::max(load.spread(), 1.0) / std::sqrt(std::max(load.tasks, 1.0))},
        // Tasks that started together end together, so it takes several rounds of them.
        rounds{std::min(as_duration(3 * load.run_time()),
                        load.tasks > 0 ? longest_measurement : long_measurement)},
        length{load.window.length},
        stalled{load.tasks == 0} {}

  bool is_usable() const { return length >= std::max(shortest_measurement, rounds); }
  bool is_final() const { return length >= long_measurement || error <= good_error; }

  double throughput;
  /// Relative.
  double error;
  Duration rounds;
  Duration length;
  bool stalled;
};

double log_ratio(std::int64_t size, std::int64_t earlier) {
  return std::log(static_cast<double>(size) / static_cast<double>(earlier));
}

std::optional<TunerStep> begin_trial(Search& search, const Measurement& now, std::int64_t size,
                                     std::int64_t most) {
  if (size >= most || !now.is_final()) return std::nullopt;
  // The step must be large enough for its effect to stand out from chance. Beside a standstill
  // any effect does, and the added threads may well hang too.
  const double growth = std::max(least_growth * (1 + search.successes), 4 * now.error);
  const std::int64_t added =
      now.stalled ? 0 : whole(std::min(growth, 1.0) * static_cast<double>(size));
  // Each repeat of a failed trial is another chance for luck, so the bar does not drop at once.
  const bool repeated = search.failures > 0 && search.base == size;
  search.throughput =
      repeated ? std::max(now.throughput, std::midpoint(now.throughput, search.throughput))
               : now.throughput;
  if (search.successes == 0) {
    search.base = size;
    search.base_throughput = search.throughput;
  }
  search.from = size;
  search.error = now.error;
  return TunerStep{std::min(size + std::max(added, fewest_added), most),
                   "Tasks are late and take longer than usual: trying whether more threads raise "
                   "throughput."};
}

std::optional<TunerStep> judge_trial(Search& search, const Measurement& now, TimePoint time,
                                     std::int64_t size) {
  // In logarithms, where errors add.
  const double gain = std::log(now.throughput / search.throughput);
  const double hoped = log_ratio(size, search.from);
  const double error = std::hypot(search.error, now.error);
  if (gain > std::max(hoped / 2, (now.is_final() ? 2 : 3) * error)) {
    search.from = 0;
    ++search.successes;
    search.failures = 0;
    return std::nullopt;
  }
  if (!now.is_final() && gain > std::min(hoped / 2, hoped - 3 * error)) return std::nullopt;

  // The successes before may have been luck, which the measurements since would show.
  const double gained =
      std::log(std::midpoint(search.throughput, now.throughput) / search.base_throughput);
  const std::int64_t from =
      gained > log_ratio(search.from, search.base) / 2 ? search.from : search.base;
  search.from = 0;
  search.successes = 0;
  const Duration rest = first_rest * (1 << std::min(search.failures, most_rest_doublings));
  search.rest_until = time + std::max(rest, 3 * now.length);
  ++search.failures;
  return TunerStep{from, "Going from " + std::to_string(from) + " to " +
                             wording::counted(size, "thread") + " did not raise throughput."};
}

/// Whether the dependency has clearly got better since the last trial failed.
bool has_recovered(const Search& search, Samples steady) {
  const Measurement lately{Load{latest(steady, shortest_measurement, 500)}};
  const double chance = std::exp(3 * std::hypot(search.error, lately.error));
  return lately.throughput > (1 + least_growth) * chance * search.throughput;
}

}  // namespace

std::optional<TunerStep> advance(Search& search, Samples steady, std::int64_t size,
                                 std::int64_t most) {
  const TimePoint time = steady.back().time;
  const Measurement now{Load{
      latest(latest(steady, longest_measurement), 5s, std::max<std::int64_t>(4 * size, 1000))}};
  if (!now.is_usable()) return std::nullopt;
  if (search.from != 0) return judge_trial(search, now, time, size);
  if (time < search.rest_until && !has_recovered(search, steady)) return std::nullopt;
  return begin_trial(search, now, size, most);
}

}  // namespace dynpool::tuning
