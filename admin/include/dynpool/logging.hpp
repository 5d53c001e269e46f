#pragma once

#include <memory>

namespace spdlog {
class logger;
}

namespace dynpool {

/// Sends dynpool's log to `logger`. The default, which null restores, writes to standard error.
/// spdlog's own default logger and registry are never touched. Thread-safe.
void set_logger(std::shared_ptr<spdlog::logger> logger);

}  // namespace dynpool
