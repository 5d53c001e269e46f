#pragma once

#include <string>

#include "json/node.hpp"

// Cells that several tables make from a pool's document.
namespace dynpool::cli {

/// Threads and their maximum: "9/32".
std::string shown_threads(const json::Node& pool);

/// Queued tasks and the capacity: "12/200".
std::string shown_queue(const json::Node& pool);

}  // namespace dynpool::cli
