#pragma once

#include <cstdint>
#include <string>

#include "tuning/usual.hpp"

namespace dynpool::tuning {

/// What the tuner sees of a pool at one decision.
struct Reading {
  /// `state` has a last sample.
  Reading(Samples history, const TunerState& state, const Settings& settings, int cpus);

  /// What the load calls for by queueing theory, with some more while there is a queue to work off.
  std::int64_t wanted_threads() const;
  /// The most that can be busy by the next decision. Slow tasks fill a pool gradually.
  std::int64_t usable_threads() const;
  std::string load_in_words() const;

  Samples samples;
  const Sample& now;
  const AutoTune& bounds;
  std::int64_t size;
  double usual_run_time;
  /// Since the last decision, over a few seconds, and over enough tasks to tell what they are like.
  Load fresh;
  Load recent;
  Load tasks;
  /// Tasks waited for longer than the target, or were lost, for want of a thread.
  bool late;
  /// Tasks take longer than usual.
  bool slow;
  bool cpus_saturated;
  /// What the bounds allow and the CPUs can use.
  std::int64_t most_threads;
  double arrival_rate;
};

}  // namespace dynpool::tuning
