#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "dynpool/alerts.hpp"

namespace dynpool::detail {

/// What "recent" means to the alerts that count or average.
inline constexpr Duration alert_window = std::chrono::seconds{10};

/// All that is known of a pool when its alerts are judged.
struct AlertEvidence {
  const Stats& stats;
  const History& history;
  /// In the last `alert_window`, those that the policy asks for aside unless they surge.
  std::int64_t rejections = 0;
  /// See discards_before_surge.
  std::optional<double> discards_before_surge{};
  /// For how long work has waited while no task ended.
  Duration stalled_for{};
};

/// Where a pool stands against one alert's threshold.
enum class AlertLevel : std::uint8_t {
  off,     ///< The alert is disabled.
  calm,    ///< Well below.
  near,    ///< Just below: too low to fire, too high to resolve.
  breach,  ///< At or above.
};

struct AlertReading {
  AlertLevel level{};
  Duration hold{};
  Duration repeat{};
};

AlertReading read_alert(Alert alert, const AlertEvidence& evidence);

/// Whether a rejection for `reason` is news to the owner of a pool with these settings.
bool is_unwanted(Reason reason, const Settings& settings);

/// The mean number of recently busy threads, those with a `long_running` task aside.
double busy_threads(const AlertEvidence& evidence);

/// The recent past, stretched for a slow pool until it holds enough tasks to judge failures by.
Window failure_window(const History& history);

}  // namespace dynpool::detail
