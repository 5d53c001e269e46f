#include "tuning/dependency.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "dynpool/tuner.hpp"
#include "wording.hpp"

namespace dynpool::tuning {
namespace {

constexpr double fewest_tasks_to_compare = 10;
/// A rise in run time smaller than this is not why a pool is in trouble.
constexpr double notable_slowdown = 1.4;
/// A resize that changed the busy threads by less than this shows nothing.
constexpr double notable_growth = 1.2;

/// The factor by which chance alone may set the two run times apart.
double chance_between(const Load& before, const Load& now) {
  return std::exp(2 * std::hypot(before.error(), now.error()));
}

std::string slowdown(const Load& before, const Load& now) {
  return "Run time has risen from " + wording::roughly(as_duration(before.run_time())) + " to " +
         wording::roughly(as_duration(now.run_time()));
}

/// The best evidence there is: the pool was strained at two sizes, and its tasks were slower at the
/// larger one.
std::optional<std::string> limit_between(const Load& fewer, const Load& more) {
  const double slower = 1 + (more.blocked_time() - fewer.blocked_time()) / fewer.run_time();
  if (slower < std::max(std::sqrt(more.busy / fewer.busy), chance_between(fewer, more))) {
    return std::nullopt;
  }
  return slowdown(fewer, more) + " as the busy threads rose from " +
         std::to_string(std::llround(fewer.busy)) + " to " +
         std::to_string(std::llround(more.busy)) +
         ": something that the tasks wait for is at its limit. ";
}

std::optional<Advice> judge_growth(Samples smaller, const Load& now, const Layers& layers) {
  const Load before{smaller};
  const auto evidence = limit_between(before, now);
  if (!evidence) return std::nullopt;

  Advice advice{Diagnosis::slow_dependency, *evidence};
  if (is_tuned(layers)) {
    advice.explanation += "The tuner will take the growth back.";
  } else if (now.throughput * chance_between(before, now) < before.throughput) {
    advice.explanation += "Throughput fell by " +
                          wording::percent(1 - now.throughput / before.throughput) +
                          ", so go back to the earlier size.";
    advice.change = {.core_pool_size = smaller.back().core_pool_size,
                     .max_pool_size = smaller.back().max_pool_size};
  } else {
    advice.explanation += "No setting helps.";
  }
  return advice;
}

/// Growth that was in vain and has been taken back must not be advised again.
std::optional<Advice> recall_growth(const Load& larger, const Load& now) {
  const auto evidence = limit_between(now, larger);
  if (!evidence || larger.throughput > now.throughput * chance_between(larger, now)) {
    return std::nullopt;
  }
  return Advice{Diagnosis::slow_dependency,
                "More threads were tried. " + *evidence + "No setting helps."};
}

/// How the tasks ran before the strain began. If it has outlasted the history, the totals of the
/// pool's life stand in, so that a lasting overload does not become the norm.
Load before_strain(Samples calm) {
  const Load recent{calm};
  if (recent.tasks >= 100) return recent;
  const std::array life{Sample{}, calm.back()};
  return Load{life};
}

}  // namespace

std::optional<Advice> blame_dependency(Samples samples, const Trouble& trouble,
                                       const Layers& layers) {
  const Load now{trouble.period};
  const auto up_to = [&](const Sample& last) { return Samples{samples.data(), &last + 1}; };
  const Samples strain = last_strain(up_to(trouble.worst.back()), layers.effective);

  if (const Samples resized = at_last_sizes(strain); resized.size() + 1 < strain.size()) {
    // Its end shows what that size can do; at its start the load may still have been rising.
    const Samples earlier = latest(at_last_sizes(strain.first(strain.size() - resized.size())),
                                   std::chrono::seconds{5}, 500);
    if (const Load then{earlier}; then.tasks >= fewest_tasks_to_compare) {
      if (now.busy > notable_growth * then.busy) return judge_growth(earlier, now, layers);
      if (then.busy > notable_growth * now.busy) {
        if (auto advice = recall_growth(then, now)) return advice;
      }
    }
  }

  const Load before = before_strain(up_to(strain.front()));
  if (before.tasks < fewest_tasks_to_compare) return std::nullopt;
  const double rise = now.blocked_time() - before.blocked_time();
  if (1 + rise / before.run_time() < notable_slowdown * chance_between(before, now)) {
    return std::nullopt;
  }
  return Advice{Diagnosis::slow_dependency,
                slowdown(before, now) + " with " + wording::counted(whole(now.busy), "thread") +
                    " busy, and not on a CPU: something that the tasks wait for has slowed down. "
                    "No setting helps; more threads would add to its load."};
}

}  // namespace dynpool::tuning
