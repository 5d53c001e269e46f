#pragma once

#include <cstdint>
#include <optional>

#include "dynpool/duration.hpp"

namespace dynpool {

/// When one alert fires. Core only stores this; a Controller evaluates it.
template <class Threshold>
struct AlertRule {
  bool enabled = true;
  Threshold threshold{};
  /// How long the threshold must be passed before the alert fires.
  Duration hold{};
  /// How often a firing alert is announced again. Zero: never.
  Duration repeat = std::chrono::hours{1};

  bool operator==(const AlertRule&) const = default;
};

template <class Threshold>
struct AlertRulePatch {
  std::optional<bool> enabled{};
  std::optional<Threshold> threshold{};
  std::optional<AnyDuration> hold{};
  std::optional<AnyDuration> repeat{};

  bool operator==(const AlertRulePatch&) const = default;
};

/// The alerts that only say that a pool is full (queue_saturated, queue_wait_high,
/// threads_saturated, and tasks_rejected for what the policy itself turns away) spare a pool that
/// is meant to fill: one that discards, blocks, or hands off with `caller_runs`. Give such an alert
/// a threshold other than its default, and it applies under every policy.
struct AlertSettings {
  /// Share of the queue's capacity in use. A pool that blocks or discards is meant to be full, and
  /// at the default fires only once it has also stopped finishing tasks.
  AlertRule<double> queue_saturated{.threshold = 0.8, .hold = std::chrono::seconds{2}};
  /// Time that the oldest queued task has waited.
  AlertRule<Duration> queue_wait_high{.threshold = std::chrono::seconds{1},
                                      .hold = std::chrono::seconds{5}};
  /// Number of rejections in the last ten seconds.
  AlertRule<std::int64_t> tasks_rejected{.threshold = 1};
  /// Share of the maximum threads that was busy in the last ten seconds, `long_running` tasks
  /// aside.
  AlertRule<double> threads_saturated{.threshold = 0.95, .hold = std::chrono::seconds{60}};
  /// Share of recent tasks that threw, if at least three did.
  AlertRule<double> tasks_failing{.threshold = 0.1, .hold = std::chrono::seconds{10}};
  /// Time that one task has been running, unless it is marked `long_running`.
  AlertRule<Duration> task_stuck{.threshold = std::chrono::seconds{60}};
  /// Time for which work was queued and nothing finished.
  AlertRule<Duration> pool_stalled{.threshold = std::chrono::seconds{30}};

  bool operator==(const AlertSettings&) const = default;
};

struct AlertSettingsPatch {
  AlertRulePatch<double> queue_saturated{};
  AlertRulePatch<AnyDuration> queue_wait_high{};
  AlertRulePatch<std::int64_t> tasks_rejected{};
  AlertRulePatch<double> threads_saturated{};
  AlertRulePatch<double> tasks_failing{};
  AlertRulePatch<AnyDuration> task_stuck{};
  AlertRulePatch<AnyDuration> pool_stalled{};

  bool operator==(const AlertSettingsPatch&) const = default;
};

}  // namespace dynpool
