#pragma once

#include <string>

#include "server.hpp"

namespace dynpool::cli {

/// From the reply of /alerts: the names of those that fire for a pool, or "-".
std::string firing_alerts(const Reply& alerts, const std::string& pool);

}  // namespace dynpool::cli
