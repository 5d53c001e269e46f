#include "tuning/search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "wording.hpp"

namespace dynpool::tuning {
namespace {

using namespace std::chrono_literals;

constexpr Duration shortest_measurement = 1s;
constexpr Duration longest_measurement = 20s;
constexpr double good_error = 0.04;
constexpr double least_growth = 0.25;
constexpr Duration first_rest = 15s;
constexpr int most_rest_doublings = 4;

std::optional<TunerStep> begin_trial(Search& search, const Load& load, TimePoint now,
                                     std::int64_t size, std::int64_t most) {
  if (load.error() > good_error && load.window.length < longest_measurement) return std::nullopt;
  const double chance = std::exp(3 * std::hypot(search.error, load.error()));
  const bool recovered = load.throughput > (1 + least_growth) * chance * search.throughput;
  if (size >= most || (now < search.rest_until && !recovered)) return std::nullopt;

  // The step must be large enough for its effect to stand out from chance.
  const double growth =
      std::min(std::max(least_growth * (1 + search.successes), 5 * load.error()), 1.0);
  const std::int64_t threads = size + std::max<std::int64_t>(whole(growth * load.busy), 2);
  search.from = size;
  search.throughput = load.throughput;
  search.error = load.error();
  return TunerStep{std::min(threads, most),
                   "Tasks are late and take longer than usual: trying whether more threads raise "
                   "throughput."};
}

std::optional<TunerStep> judge_trial(Search& search, const Load& load, TimePoint now,
                                     std::int64_t size) {
  // In logarithms, where errors add. Half a task stands in for none.
  const double floor = 0.5 / load.seconds;
  const double gain =
      std::log(std::max(load.throughput, floor) / std::max(search.throughput, floor));
  const double hoped = std::log(static_cast<double>(size) / static_cast<double>(search.from));
  const double error = std::hypot(search.error, load.error());
  const bool out_of_time = load.window.length >= longest_measurement;

  if (gain > std::max(hoped / 2, (out_of_time ? 1.5 : 3) * error)) {
    search = {.successes = search.successes + 1};
    return std::nullopt;
  }
  if (!out_of_time && gain > std::min(hoped / 2, hoped - 3 * error)) return std::nullopt;

  const std::int64_t from = std::exchange(search.from, 0);
  search.successes = 0;
  search.rest_until = now + first_rest * (1 << std::min(search.failures, most_rest_doublings));
  ++search.failures;
  return TunerStep{from, "Going from " + std::to_string(from) + " to " +
                             wording::counted(size, "thread") + " did not raise throughput."};
}

}  // namespace

std::optional<TunerStep> advance(Search& search, Samples steady, std::int64_t size,
                                 std::int64_t most) {
  const Load load{latest(steady, longest_measurement)};
  const TimePoint now = steady.back().time;
  if (load.window.length < shortest_measurement) return std::nullopt;
  return search.from == 0 ? begin_trial(search, load, now, size, most)
                          : judge_trial(search, load, now, size);
}

}  // namespace dynpool::tuning
