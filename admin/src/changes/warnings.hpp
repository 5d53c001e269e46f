#pragma once

#include <string>
#include <vector>

#include "dynpool/layers.hpp"
#include "dynpool/stats.hpp"

namespace dynpool::changes {

/// A setting that is valid, but will not do what it seems to.
struct Warning {
  std::string field;
  std::string message;
};

/// Finds settings that defeat each other, or that are too small for what the pool holds. Pure.
std::vector<Warning> find_warnings(const Layers& layers, const Stats& stats);

}  // namespace dynpool::changes
