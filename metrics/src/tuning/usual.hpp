#pragma once

#include "dynpool/tuner.hpp"
#include "tuning/load.hpp"

// The tuner sizes by the usual run time and not by the present one, which a struggling dependency
// inflates. It is an average over many tasks, so no lucky sample can move it; and the tuner feeds
// it only while the pool is well, so no overload becomes the norm.
namespace dynpool::tuning {

using Usual = TunerState::Usual;

/// Whether enough tasks have been seen for a first estimate, and for a good one.
bool is_known(const Usual& usual);
bool is_sure(const Usual& usual);

double run_time(const Usual& usual);

/// Adds one more stretch, and lets the oldest fade.
Usual learn(Usual usual, const Load& load, double spread);

/// Whether lately far fewer tasks ended than the busy threads should have got through.
bool is_slower_than(const Usual& usual, Samples samples);

}  // namespace dynpool::tuning
