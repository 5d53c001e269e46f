#include "alert_norms.hpp"

#include <algorithm>
#include <span>

#include "alert_rules.hpp"

namespace dynpool::detail {
namespace {

using namespace std::chrono_literals;

/// Fewer tasks than this say nothing.
constexpr std::int64_t telling_count = 20;

double discard_odds(const Sample& from, const Sample& to) {
  const std::int64_t finished = to.completed + to.failed - from.completed - from.failed;
  return static_cast<double>(to.rejected - from.rejected) /
         static_cast<double>(std::max<std::int64_t>(finished, 1));
}

/// The odds of the worst stretch before the present trouble, if there was enough work to tell.
std::optional<double> worst_usual_odds(const History& history) {
  constexpr Duration onset = 30s;
  constexpr Duration time_to_learn = 1min;
  const auto all = history.samples();
  const auto past = all.first(all.size() - history.last(onset).size() + 1);
  if (past.back().time - past.front().time < time_to_learn ||
      past.back().completed - past.front().completed < telling_count) {
    return std::nullopt;
  }
  double worst = 0;
  const Sample* from = &past.front();
  for (const Sample& to : past) {
    if (to.time - from->time < alert_window) continue;
    worst = std::max(worst, discard_odds(*from, to));
    from = &to;
  }
  return worst;
}

/// Whether tasks were discarded in both halves of `recent`, rather than in one burst.
bool keeps_discarding(std::span<const Sample> recent) {
  const std::int64_t midway = recent[recent.size() / 2].rejected;
  return std::min(midway - recent.front().rejected, recent.back().rejected - midway) >=
         telling_count / 2;
}

}  // namespace

bool is_meant_to_fill(const Settings& settings) {
  return discards(settings) || settings.rejection == Rejection::block ||
         (settings.rejection == Rejection::caller_runs && settings.queue_capacity == 0);
}

bool discards(const Settings& settings) {
  return settings.rejection == Rejection::discard ||
         settings.rejection == Rejection::discard_oldest;
}

bool has_stopped(const Stats& stats, Duration stalled_for) {
  return stalled_for >= 3s && stalled_for >= 3 * quantile(stats.run, 0.99);
}

std::optional<double> discards_before_surge(const Stats& stats, const History& history,
                                            std::optional<double> known) {
  constexpr double far_more = 4;
  constexpr double one_task_in_four = 1.0 / 3;
  if (!discards(stats.settings) || stats.state != PoolState::running) return std::nullopt;
  const auto recent = history.last(alert_window);
  const double odds = discard_odds(recent.front(), recent.back());
  if (odds < one_task_in_four) return std::nullopt;
  if (!known && keeps_discarding(recent)) known = worst_usual_odds(history);
  return known && odds >= far_more * *known ? known : std::nullopt;
}

}  // namespace dynpool::detail
