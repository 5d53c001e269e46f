#pragma once

#include "dynpool/duration.hpp"
#include "dynpool/settings.hpp"

namespace dynpool {

/// Tasks that mostly wait, for a database or another service.
struct Workload {
  /// Tasks a second, usually and at the peak. With no peak, the usual rate.
  double rate = 0;
  double peak_rate = 0;
  /// The mean time that a task runs.
  AnyDuration run_time = Duration::zero();
  /// The longest that a task may take from submission to its end.
  AnyDuration response_budget = Duration::zero();
  /// The share of the threads that should be busy, in (0, 1].
  double utilisation = 0.8;
};

/// Core, max and queue sizes by Little's law. Throws std::invalid_argument.
SettingsPatch size_for(const Workload& workload);

/// Sizes for tasks that mostly compute: the usable CPUs and one more.
SettingsPatch size_for_cpu_bound();

}  // namespace dynpool
