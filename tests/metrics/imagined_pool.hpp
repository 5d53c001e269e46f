#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "dynpool/alerts.hpp"

namespace dynpool::test {

/// Feeds an AlertTracker with snapshots of an imagined pool, two a second.
class ImaginedPool : public testing::Test {
 protected:
  using Said = std::vector<std::string>;
  static constexpr Duration step = std::chrono::milliseconds{500};

  /// Lets `length` go by, with `each_step` called before each snapshot. Returns the events, as
  /// "QueueSaturated fired". The queue moves unless `finishing` is 0.
  Said pass(Duration length, const std::function<void()>& each_step = {}) {
    Said said;
    for (Duration passed{}; passed < length; passed += step) {
      stats.time += step;
      stats.completed += finishing;
      stats.busy_seconds += static_cast<double>(stats.active) * to_seconds(step);
      if (each_step) each_step();
      history.add(Sample::of(stats));
      record(tracker.update(stats, history, [this] { return workers; }), said);
    }
    return said;
  }

  void record(const std::vector<AlertEvent>& events, Said& said) {
    constexpr std::array kinds{" fired", " repeated", " resolved"};
    for (const AlertEvent& event : events) {
      said.push_back(std::string{to_string(event.alert)} +
                     kinds.at(static_cast<std::size_t>(event.kind)));
      summary = event.summary;
    }
  }

  void reject(Reason reason, std::int64_t count) {
    stats.rejected += count;
    stats.rejected_by_reason.at(static_cast<std::size_t>(reason)) += count;
  }

  Stats stats{.threads = 4,
              .settings = {.core_pool_size = 4, .max_pool_size = 4, .queue_capacity = 100}};
  std::int64_t finishing = 50;
  std::vector<WorkerInfo> workers;
  History history;
  AlertTracker tracker{stats};
  /// Of the latest event.
  std::string summary;
};

}  // namespace dynpool::test
