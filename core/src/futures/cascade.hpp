#pragma once

#include <utility>

#include "dynpool/detail/job.hpp"

namespace dynpool::detail {

/// One settled job can settle the next, a million deep. So the first to notify a listener on a
/// thread does it for all that follow, in a loop, and those only add themselves here.
struct Cascade {
  Job* pending = nullptr;
  bool running = false;
};
inline constinit thread_local Cascade this_thread_cascade;

/// Sets the cascade aside while user code runs within it, which might wait for a future that it
/// has itself just settled.
class FreshCascade {
 public:
  FreshCascade() noexcept : outer_{std::exchange(this_thread_cascade, {})} {}
  FreshCascade(const FreshCascade&) = delete;
  FreshCascade& operator=(const FreshCascade&) = delete;
  ~FreshCascade() { this_thread_cascade = outer_; }

 private:
  Cascade outer_;
};

}  // namespace dynpool::detail
