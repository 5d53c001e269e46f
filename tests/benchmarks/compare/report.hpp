#pragma once

#include <string>
#include <vector>

#include "compare/row.hpp"

namespace dynpool::bench {

/// The medians of every contender on a row.
std::string figures_table(const Row& row);

/// Each goal with its ratio, theirs to ours, and whether it is met.
std::string verdicts_table(const std::vector<Row>& rows);

/// Every run, the medians and the verdicts.
std::string json_report(const std::vector<Row>& rows);

}  // namespace dynpool::bench
