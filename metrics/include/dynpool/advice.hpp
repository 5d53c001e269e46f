#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "dynpool/history.hpp"
#include "dynpool/layers.hpp"

namespace dynpool {

/// What is wrong with a pool, if anything.
enum class Diagnosis : std::uint8_t {
  healthy,
  too_few_threads,
  queue_hides_max,  ///< Tasks wait in the queue while the pool could still grow.
  queue_too_short,  ///< Bursts are rejected, though the threads suffice on average.
  cpu_bound,        ///< The CPUs are the limit; more threads cannot help.
  slow_dependency,  ///< Run time rises with concurrency.
  stuck,            ///< Tasks do not end.
  oversized,
  not_enough_data,
};

std::string_view to_string(Diagnosis diagnosis);

struct Advice {
  Diagnosis diagnosis = Diagnosis::not_enough_data;
  /// The evidence and the cure, for a person to read.
  std::string explanation{};
  /// Valid on top of the pool's present settings. Empty where no setting helps.
  SettingsPatch change{};
};

/// Judges a pool by its recent history. `cpus` is what usable_cpus() gives. Pure.
Advice advise(const History& history, const Layers& layers, int cpus);

}  // namespace dynpool
