#pragma once

#include "dynpool/advice.hpp"
#include "tuning/trouble.hpp"

namespace dynpool::tuning {

/// Says why a pool is strained, and what to set. `samples` is the whole history.
Advice cure(Samples samples, const Trouble& trouble, const Layers& layers, int cpus);

}  // namespace dynpool::tuning
