#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "dynpool/duration.hpp"

namespace dynpool::fleet {

/// A random time from three quarters of `most` up to it, so that a fleet does not act in step.
Duration jittered(Duration most);

/// Paces a loop that talks to etcd, and logs its trouble once rather than on every try.
class Retry {
 public:
  /// `job` completes "cannot ...".
  Retry(std::string job, Duration longest_pause)
      : job_{std::move(job)}, longest_pause_{longest_pause} {}

  void succeeded();

  /// Waits, and each time longer, until the job has gone well for as long as the longest pause.
  void failed(std::string_view cause, const std::stop_token& stop);

 private:
  std::string job_;
  Duration longest_pause_;
  Duration pause_{};
  std::string logged_cause_;
  TimePoint well_since_ = TimePoint::max();
};

}  // namespace dynpool::fleet
