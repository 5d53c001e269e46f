#pragma once

// The driver's side of the protocol that harness/case.cpp describes.

#include <filesystem>
#include <vector>

#include "compare/row.hpp"

namespace dynpool::bench {

/// The rows of every bench_* program under `folder`, with dynpool first on each.
std::vector<Row> find_rows(const std::filesystem::path& folder);

/// Runs one case in a new process, with 1/`divisor` of its work. Throws if it fails or hangs.
Figures run_once(const Row& row, const Contender& contender, int divisor);

}  // namespace dynpool::bench
