#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace dynpool::bench {

/// What one run measured, by name; less is always better. "time", "cpu" and "p99" are in
/// nanoseconds. Any other name should say its unit, as "bytes" does.
using Figures = std::map<std::string, double>;

/// Stands for whichever peer on the row has the least of a figure. The contenders "ideal",
/// "dynpool-..." and "jdk-..." are there for reference, and are not peers.
inline constexpr const char* best_peer = "best";

/// Met if dynpool's figure is at most `factor` times that of `versus`, plus `allowance`.
struct Goal {
  std::string figure = "time";
  std::string versus = best_peer;
  double factor = 1;
  double allowance = 0;
};

inline Goal times_faster(double ratio, std::string versus = best_peer) {
  return {.versus = std::move(versus), .factor = 1 / ratio};
}

inline Goal at_most(double limit, std::string figure = "time") {
  return {.figure = std::move(figure), .factor = 0, .allowance = limit};
}

/// One contender on one row. Each run of it has a process to itself.
struct Case {
  /// Such as "post/1p1w". No spaces, here or in the contender.
  std::string row;
  /// "dynpool", or what dynpool is compared with.
  std::string contender;
  std::function<Figures()> measure;
  /// Those of the contender "dynpool" are judged.
  std::vector<Goal> goals{};
  /// Every run gives the same figures, as a seeded simulation does, so one is enough.
  bool exact = false;
};

/// Each benchmark program defines this; the harness supplies main().
std::vector<Case> cases();

/// `count`, or a hundredth of it in a smoke run. At least 1.
std::int64_t scaled(std::int64_t count);

/// Runs `work` once, and gives its wall "time" and the process's "cpu" time, per operation.
Figures per_operation(std::int64_t operations, const std::function<void()>& work);

}  // namespace dynpool::bench
