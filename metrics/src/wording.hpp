#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "dynpool/duration.hpp"

// Numbers as they are put into sentences for people.
namespace dynpool::wording {

/// To about two digits: "250us", "1.2s", "31s", "2m5s".
std::string roughly(Duration duration);

/// 0.974 gives "97%", and 0.005 gives "0.5%".
std::string percent(double share);

/// "1 task", "2 tasks".
std::string counted(std::int64_t count, std::string_view noun);

}  // namespace dynpool::wording
