#pragma once

#include <optional>

#include "dynpool/advice.hpp"
#include "tuning/trouble.hpp"

namespace dynpool::tuning {

/// The advice `slow_dependency`, if the tasks of a strained pool sleep for longer than they did
/// with fewer of them running. `samples` is the whole history.
std::optional<Advice> blame_dependency(Samples samples, const Trouble& trouble,
                                       const Layers& layers);

}  // namespace dynpool::tuning
