#pragma once

#include <prometheus/metric_family.h>

#include <vector>

#include "changes/state_file.hpp"
#include "config/config_file.hpp"

namespace dynpool::control {

/// The health of the two files. One that is not in use has no metrics.
std::vector<prometheus::MetricFamily> file_metrics(const config::ConfigFile& config,
                                                   const changes::StateFile& state);

}  // namespace dynpool::control
