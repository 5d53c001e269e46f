#pragma once

#include <cstdint>
#include <optional>

#include "dynpool/settings.hpp"
#include "tuning/load.hpp"

namespace dynpool::tuning {

/// The longest wait that is no cause for advice.
Duration tolerable_wait(const Settings& settings);

/// Tasks that found no room, or gave up waiting.
std::int64_t lost_tasks(const Window& window, const Settings& settings);

/// Whether tasks were lost, the queue was nearly full, or waits were too long.
bool is_strained(const Sample& from, const Sample& to, const Settings& settings);

/// The newest samples that have the same core size, maximum and capacity.
Samples at_last_sizes(Samples samples);

/// The newest samples between all of which the pool was strained; the newest alone if it is not.
Samples last_strain(Samples samples, const Settings& settings);

/// The strain on a pool that advice should answer.
struct Trouble {
  /// What to judge the threads by: the overload that is going on, or else bursts and lulls alike.
  Samples period;
  /// The spell of strain within it that left the most tasks waiting or lost.
  Samples worst;
  /// How many those were.
  std::int64_t backlog = 0;
};

std::optional<Trouble> find_trouble(Samples samples, const Settings& settings);

/// Whether threads were idle while tasks waited for longer than `wait`: behind their keys, or for
/// a thread to wake.
bool waits_beside_idle_threads(Samples samples, Duration wait);

}  // namespace dynpool::tuning
