#pragma once

#include <chrono>
#include <cstdint>

#include "json/node.hpp"

// How the state file holds a moment.
namespace dynpool::changes {

using Date = std::chrono::system_clock::time_point;

inline std::int64_t unix_ms(Date date) {
  return std::chrono::floor<std::chrono::milliseconds>(date.time_since_epoch()).count();
}

inline Date read_date(const json::Node& node) {
  return Date{std::chrono::milliseconds{node.integer(0, unix_ms(Date::max()))}};
}

}  // namespace dynpool::changes
