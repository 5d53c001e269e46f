#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dynpool/history.hpp"
#include "dynpool/stats.hpp"

namespace dynpool {

/// The alerts of a pool. AlertSettings says when each fires.
enum class Alert : std::uint8_t {
  queue_saturated,
  queue_wait_high,
  tasks_rejected,
  threads_saturated,
  tasks_failing,
  task_stuck,
  pool_stalled,
};

inline constexpr std::array all_alerts{
    Alert::queue_saturated, Alert::queue_wait_high, Alert::tasks_rejected, Alert::threads_saturated,
    Alert::tasks_failing,   Alert::task_stuck,      Alert::pool_stalled};

/// "QueueSaturated".
std::string_view to_string(Alert alert);

enum class AlertState : std::uint8_t {
  quiet,
  pending,  ///< Past its threshold for less than the hold time.
  firing,
};

/// Keeps back an alert's notices, but for the end of one that was already announced.
struct Silence {
  TimePoint until{};
  std::string reason{};
};

struct AlertStatus {
  AlertState state = AlertState::quiet;
  /// When it entered that state.
  TimePoint since{};
  /// The numbers and the cause, as of the last time it was past its threshold.
  std::string summary{};
  std::optional<Silence> silence{};
};

/// Something that people should be told.
struct AlertEvent {
  enum class Kind : std::uint8_t { fired, repeated, resolved };

  Alert alert{};
  Kind kind{};
  /// When the alert began to fire.
  TimePoint since{};
  std::string summary{};
};

/// Follows the alerts of one pool from snapshot to snapshot. A plain value: it reads no clock and
/// tells nobody, so the same snapshots always give the same events.
class AlertTracker {
 public:
  /// Asked only when a summary has tasks to name.
  using Workers = std::function<std::vector<WorkerInfo>()>;

  /// What `start` has already counted is not held against the pool.
  explicit AlertTracker(const Stats& start);

  /// Takes the next snapshot, which must also be the newest sample of `history`.
  std::vector<AlertEvent> update(const Stats& stats, const History& history,
                                 const Workers& workers);

  /// Resolves what fires, when no snapshot will follow. `why` opens the summaries.
  std::vector<AlertEvent> close(std::string_view why);

  /// Replaces the alert's silence; std::nullopt ends it.
  void silence(Alert alert, std::optional<Silence> silence);

  const AlertStatus& status(Alert alert) const;

 private:
  struct Course : AlertStatus {
    std::optional<TimePoint> announced{};
    std::string announced_summary{};
    std::optional<TimePoint> calm_since{};
    std::optional<TimePoint> last_resolved{};
    /// How long it must stay calm to resolve. Grows while the alert flaps.
    Duration calm_needed{};
  };

  struct Rejections {
    TimePoint time;
    std::int64_t count;
  };

  void note_rejections(const Stats& stats);
  void note_progress(const Stats& stats);
  void fire(Course& course) const;
  void announce(Alert alert, Duration repeat, std::vector<AlertEvent>& events);
  void resolve(Alert alert, std::string_view why, std::vector<AlertEvent>& events);
  Course& course_of(Alert alert);

  TimePoint now_;
  std::array<std::int64_t, reason_count> rejected_;
  std::vector<Rejections> recent_rejections_;
  std::optional<double> discards_before_surge_;
  std::int64_t finished_;
  TimePoint last_progress_;
  std::array<Course, all_alerts.size()> courses_{};
};

}  // namespace dynpool
