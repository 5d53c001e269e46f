#include "changes/guard.hpp"

#include <utility>

#include "support/log.hpp"

namespace dynpool::changes {
namespace {

/// Whether a guard's comparison still holds. Alerts have no bearing on how a pool fares.
bool runs_alike(Settings tried, const Settings& now) {
  tried.alerts = now.alerts;
  return tried == now;
}

}  // namespace

Guard begin_guard(History history, const Stats& before, const Layers& after, Duration length) {
  const Sample now = Sample::of(before);
  Trial trial{Trial::baseline(std::move(history), now, length), length};
  trial.add(now);
  return {.trial = std::move(trial), .version = after.version, .settings = after.effective};
}

void restart(Guard& guard, const Stats& stats) {
  guard.trial = Trial{guard.trial.before(), guard.trial.length()};
  guard.trial.add(Sample::of(stats));
  guard.settings = stats.settings;
}

std::optional<Verdict> advance(Guard& guard, const Stats& stats) {
  if (!runs_alike(guard.settings, stats.settings)) return overtaken();
  std::optional<Verdict> verdict = guard.trial.add(Sample::of(stats));
  if (verdict && stats.state != PoolState::running) {
    return Verdict{.explanation = "The pool was shut down before the verdict."};
  }
  return verdict;
}

Verdict overtaken() {
  return {.explanation = "Another change came before the verdict, so there is no telling."};
}

void log_verdict(const PoolHandle& pool, const Guard& guard) {
  const bool reverted = guard.verdict->outcome == Verdict::Outcome::reverted;
  support::log_line(reverted ? support::LogLevel::warning : support::LogLevel::info,
                    fmt::format("pool {}, guard of version {}: {}. {}", pool.name(), guard.version,
                                to_string(guard.verdict->outcome), guard.verdict->explanation));
}

}  // namespace dynpool::changes
