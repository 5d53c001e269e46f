#pragma once

#include <cstdint>
#include <optional>

#include "dynpool/tuner.hpp"

// The tuner's hysteresis. It shrinks a pool only when clearly fewer threads would have done for a
// while, and that while doubles with each shrink that it comes to regret.
namespace dynpool::tuning {

using Surplus = TunerState::Surplus;

bool is_clearly_fewer(std::int64_t threads, std::int64_t size);

/// Notes that `wanted` threads would do now, and shrinks once the delay is over.
std::optional<TunerStep> note_surplus(Surplus& surplus, TimePoint now, std::int64_t wanted);

/// Notes that the pool has to grow, and whether tasks have suffered for it.
void note_growth(Surplus& surplus, TimePoint now, bool late);

}  // namespace dynpool::tuning
