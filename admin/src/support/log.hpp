#pragma once

#include <spdlog/fmt/fmt.h>

#include <cstdint>
#include <string_view>
#include <utility>

namespace dynpool::support {

enum class LogLevel : std::uint8_t { info, warning, error };

/// Writes one line. All of it goes through printable(), so users' text needs no care.
void log_line(LogLevel level, std::string_view message);

template <class... Args>
void log_info(fmt::format_string<Args...> format, Args&&... args) {
  log_line(LogLevel::info, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void log_warning(fmt::format_string<Args...> format, Args&&... args) {
  log_line(LogLevel::warning, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void log_error(fmt::format_string<Args...> format, Args&&... args) {
  log_line(LogLevel::error, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace dynpool::support
