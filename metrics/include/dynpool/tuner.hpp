#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "dynpool/history.hpp"
#include "dynpool/layers.hpp"

namespace dynpool {

/// What the tuner remembers of one pool. Start with a default one, and pass on what retune() gives.
struct TunerState {};

/// A new size for a pool.
struct TunerStep {
  /// For both the core size and the maximum.
  std::int64_t threads = 0;
  std::string reason{};
};

struct TunerDecision {
  TunerState state{};
  std::optional<TunerStep> step{};
};

/// Decides whether a pool with `auto_tune` enabled should change its size. Call it after each new
/// sample, and write the step to Layer::tuner. `cpus` is what usable_cpus() gives. Pure.
TunerDecision retune(const TunerState& state, const History& history, const Layers& layers,
                     int cpus);

}  // namespace dynpool
