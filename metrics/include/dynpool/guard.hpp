#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dynpool/history.hpp"
#include "dynpool/sample.hpp"

namespace dynpool {

/// How a pool fared over a stretch of time. An error is the standard error of the figure before it.
struct Observation {
  /// Of samples in order of time, about a second apart.
  static Observation of(std::span<const Sample> samples);

  double seconds = 0;
  /// Tasks per second. Rejected ones include those dropped from the queue.
  double submitted = 0;
  double peak_submitted = 0;
  double completed = 0;
  double completed_error = 0;
  double rejected = 0;
  double rejected_error = 0;
  /// Seconds per task.
  double wait = 0;
  double wait_error = 0;
  double run = 0;
  /// The mean number of threads at hand, and of those that were busy.
  double threads = 0;
  double busy = 0;
  double queue_capacity = 0;
  /// The share of the time in which work was left waiting or was turned away.
  double pressure = 0;
};

/// What a guard makes of a change.
struct Verdict {
  enum class Outcome : std::uint8_t {
    kept,          ///< Nothing got worse.
    inconclusive,  ///< There is no telling, so the change stays.
    reverted,      ///< The change made things worse.
  };

  Outcome outcome = Outcome::inconclusive;
  /// One or two sentences, with the evidence.
  std::string explanation{};
};

std::string_view to_string(Verdict::Outcome outcome);

/// Compares the time after a change with the time before. A figure counts as worse only if it has
/// moved by a margin that matters and by `sigmas` standard errors, and the change is blamed only
/// if nothing else explains that. Pure.
Verdict judge(const Observation& before, const Observation& after, double sigmas = 2.5);

/// Watches one change until there is a verdict. A plain value that reads no clock and knows nothing
/// of layers: its owner makes the change, feeds it samples, and acts on the verdict.
class Trial {
 public:
  static constexpr Duration shortest = std::chrono::seconds{1};
  static constexpr Duration longest = std::chrono::minutes{10};

  /// What to compare a trial of this length with: as long a time up to `now`, but at most a minute,
  /// and if possible only that with the present sizes.
  static Observation baseline(History history, const Sample& now, Duration length);

  Trial(const Observation& before, Duration length) : before_{before}, length_{length} {}

  /// Call it as often as you like; the first sample starts the trial. There is a verdict at the
  /// end, or sooner if harm is beyond doubt.
  std::optional<Verdict> add(const Sample& sample);

  Duration length() const { return length_; }
  Duration elapsed() const { return elapsed_; }
  const Observation& before() const { return before_; }
  const Observation& after() const { return after_; }

 private:
  Observation before_;
  Observation after_;
  Duration length_;
  Duration elapsed_{};
  std::vector<Sample> samples_;
};

}  // namespace dynpool
