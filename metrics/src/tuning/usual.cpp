#include "tuning/usual.hpp"

#include <algorithm>
#include <cmath>

namespace dynpool::tuning {
namespace {

using namespace std::chrono_literals;

constexpr double tasks_to_know = 20;
constexpr double tasks_to_be_sure = 500;
/// The average spans at least this many tasks and this many seconds.
constexpr double remembered_tasks = 2000;
constexpr double remembered_seconds = 30;
constexpr double tolerated_slowdown = 1.25;

bool falls_short(const Usual& usual, Samples samples) {
  const Load load{samples};
  const double longer_estimate = std::max(usual.busy_seconds, usual.run_seconds) / usual.tasks;
  // Each thread may be just short of finishing one more.
  const double expected =
      (load.busy - load.awaiting_cpu) * load.seconds / longer_estimate - samples.back().active;
  if (expected <= 0) return false;
  const double error = usual.spread * std::sqrt(1 / expected + 1 / usual.tasks);
  return load.tasks + 1 < expected / tolerated_slowdown * std::exp(-2.5 * error);
}

}  // namespace

bool is_known(const Usual& usual) { return usual.tasks >= tasks_to_know && run_time(usual) > 0; }

bool is_sure(const Usual& usual) { return usual.tasks >= tasks_to_be_sure; }

double run_time(const Usual& usual) {
  // While a pool fills, the tasks that have ended are the short ones, the more so the more run
  // times differ. The time that those still running have taken makes up for it.
  const double unfinished = usual.busy_seconds - usual.run_seconds;
  const double weight = unfinished > 0 ? std::min(usual.spread * usual.spread, 1.0) : 1;
  return (usual.run_seconds + weight * unfinished) / std::max(usual.tasks, 1.0);
}

Usual learn(Usual usual, const Load& load, double spread) {
  const double memory = std::max(remembered_tasks, remembered_seconds * load.throughput);
  const double kept = std::max(1 - load.tasks / memory, 0.0);
  const double awaiting_cpu = load.awaiting_cpu * load.seconds;
  return {.tasks = usual.tasks * kept + load.tasks,
          .busy_seconds = usual.busy_seconds * kept + load.busy * load.seconds - awaiting_cpu,
          .run_seconds =
              std::max(usual.run_seconds * kept + load.window.run.sum_seconds - awaiting_cpu, 0.0),
          .spread = spread};
}

bool is_slower_than(const Usual& usual, Samples samples) {
  // A collapse shows at once; a slight slowdown, or one of few tasks, takes longer.
  const Duration brief = std::max<Duration>(400ms, as_duration(3 * run_time(usual)));
  return is_known(usual) && (falls_short(usual, latest(samples, brief)) ||
                             falls_short(usual, latest(samples, 6 * brief)));
}

}  // namespace dynpool::tuning
