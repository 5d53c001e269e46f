#pragma once

#include <cstdint>
#include <optional>

#include "dynpool/history.hpp"
#include "dynpool/settings.hpp"
#include "dynpool/stats.hpp"

// A pool that is meant to be full is held against its own past, since thresholds do not fit it.
namespace dynpool::detail {

/// Whether the owner chose a policy under which a full pool is the normal state.
bool is_meant_to_fill(const Settings& settings);

/// Whether the policy throws tasks away.
bool discards(const Settings& settings);

/// Whether work has waited for `stalled_for`, with no task ending, far longer than tasks take here.
bool has_stopped(const Stats& stats, Duration stalled_for);

/// While a pool discards far more than it used to, what it used to: the tasks discarded for each
/// one finished. `known` is the answer of last time, which keeps a surge from becoming the norm.
std::optional<double> discards_before_surge(const Stats& stats, const History& history,
                                            std::optional<double> known);

}  // namespace dynpool::detail
