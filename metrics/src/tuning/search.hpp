#pragma once

#include <cstdint>
#include <optional>

#include "dynpool/tuner.hpp"
#include "tuning/load.hpp"

namespace dynpool::tuning {

using Search = TunerState::Search;

/// Takes the next step of a search for the size beyond which throughput no longer rises.
///
/// When tasks slow down, the numbers cannot tell a dependency that is merely slow, which calls for
/// more threads, from one at its limit, which they would harm. So the search tries a few more
/// threads, keeps them if throughput rises, and otherwise takes them back and rests.
///
/// `steady` are two or more samples at the present size, in which the pool did not keep up. `most`
/// is the largest size that could be of use.
std::optional<TunerStep> advance(Search& search, Samples steady, std::int64_t size,
                                 std::int64_t most);

}  // namespace dynpool::tuning
