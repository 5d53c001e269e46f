#include "tuning/load.hpp"

#include <algorithm>
#include <cmath>

namespace dynpool::tuning {
namespace {

/// A histogram hides the spread within a bucket.
constexpr double least_spread = 0.3;
constexpr double share_of_late_tasks = 0.002;
/// Leaves room for the load to drift between two decisions.
constexpr double highest_utilisation = 0.87;

}  // namespace

Samples since(Samples samples, TimePoint time) {
  const auto first = std::ranges::lower_bound(samples, time, {}, &Sample::time);
  return {std::min(first, samples.end() - 1), samples.end()};
}

Samples latest(Samples samples, Duration length, std::int64_t tasks) {
  const Sample& now = samples.back();
  const auto too_young = std::ranges::partition_point(samples, [&](const Sample& then) {
    return now.time - then.time >= length &&
           (now.completed + now.failed) - (then.completed + then.failed) >= tasks;
  });
  return {too_young == samples.begin() ? too_young : too_young - 1, samples.end()};
}

Duration as_duration(double seconds) { return AnyDuration{std::chrono::duration<double>{seconds}}; }

Load::Load(Samples samples)
    : window{Window::between(samples.front(), samples.back())},
      seconds{to_seconds(window.length)},
      tasks{static_cast<double>(window.finished())},
      arrival_rate{window.rate(window.submitted)},
      throughput{window.rate(tasks)},
      busy{std::max(window.rate(window.busy_seconds) - samples.back().long_running, 0.0)},
      on_cpu{std::min(window.rate(window.cpu_seconds), busy)},
      awaiting_cpu{std::min(window.rate(window.cpu_wait_seconds), busy - on_cpu)} {}

double Load::run_time() const { return (busy - awaiting_cpu) * seconds / std::max(tasks, 1.0); }

double Load::blocked_time() const { return run_time() - on_cpu * seconds / std::max(tasks, 1.0); }

double Load::spread() const {
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (std::size_t i = 0; i < Histogram::bounds.size(); ++i) {
    const auto inside = static_cast<double>(window.run.buckets.at(i));
    const double bound = to_seconds(Histogram::bounds.at(i));
    count += inside;
    sum += inside * bound;
    squares += inside * bound * bound;
  }
  // Too few to tell: assume exponential run times.
  if (count < 10) return 1;
  return std::sqrt(std::max(squares * count / (sum * sum) - 1, least_spread * least_spread));
}

double Load::error() const { return spread() / std::sqrt(std::max(tasks, 1.0)); }

bool Load::saturates_cpus(int cpus) const {
  // The second test also sees a quota below a whole CPU, and neighbours that take theirs first.
  return on_cpu >= 0.9 * cpus || awaiting_cpu > 0.25 * busy;
}

std::int64_t Load::most_useful_threads(int cpus) const {
  if (on_cpu <= 0) return whole(HUGE_VAL);
  return whole(std::round(cpus * (busy - awaiting_cpu) / on_cpu - 0.25)) + 1;
}

std::int64_t threads_for(double demand, double run_time, Duration wait, std::int64_t limit) {
  if (demand <= 0 || run_time <= 0) return 1;
  // Erlang's B formula by its recurrence, and from it the tail of the wait in an M/M/n queue.
  double blocking = 1;
  for (std::int64_t threads = 1; threads < limit; ++threads) {
    const auto n = static_cast<double>(threads);
    blocking = demand * blocking / (n + demand * blocking);
    if (n * highest_utilisation < demand) continue;
    const double waiting = n * blocking / (n - demand * (1 - blocking));
    const double late = waiting * std::exp(-(n - demand) * to_seconds(wait) / run_time);
    if (late <= share_of_late_tasks) return threads;
  }
  return limit;
}

std::int64_t whole(double threads) {
  return static_cast<std::int64_t>(std::ceil(std::clamp(threads, 0.0, 1e12)));
}

}  // namespace dynpool::tuning
