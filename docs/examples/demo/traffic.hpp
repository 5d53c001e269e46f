#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <dynpool/pool.hpp>

#include "scenarios.hpp"

namespace demo {

/// A pool and the requests that come to it. One request in fifty fails.
class Traffic {
 public:
  /// The tasks take their names from `task_names` in turn.
  Traffic(std::string pool, Scenario scenario, std::vector<std::string> task_names);
  /// Abandons the tasks that are left.
  ~Traffic();

  /// Submits what arrives in the `length` that follows `time`.
  void arrive(dynpool::Duration time, dynpool::Duration length);

 private:
  Scenario scenario_;
  std::vector<std::string> task_names_;
  double due_ = 0;
  std::size_t submitted_ = 0;
  dynpool::Pool pool_;
};

}  // namespace demo
