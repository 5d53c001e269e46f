#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "dynpool/detail/printable.hpp"

namespace dynpool::support {

using detail::printable;

/// `text` cut to at most `max_bytes` (3 or more) between characters, ending in "..." if it was cut.
std::string shorten(std::string_view text, std::size_t max_bytes);

/// `text` without the spaces, tabs and line ends around it.
std::string_view trim(std::string_view text);

/// `text` with its ASCII letters in lower case.
std::string lowercase(std::string_view text);

/// RFC 3339 in UTC, to the millisecond: "2026-03-01T09:30:00.250Z".
std::string format_time(std::chrono::system_clock::time_point time);

/// Standard Base64, with padding.
std::string base64(std::string_view bytes);

}  // namespace dynpool::support
