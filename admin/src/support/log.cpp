#include "support/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <array>
#include <mutex>

#include "dynpool/logging.hpp"
#include "support/text.hpp"

namespace dynpool {
namespace {

class LoggerSlot {
 public:
  /// Never destroyed, so that the destructors of other globals may log.
  static LoggerSlot& instance() {
    static auto* const slot = new LoggerSlot;
    return *slot;
  }

  std::shared_ptr<spdlog::logger> get() {
    const std::lock_guard lock{mutex_};
    return chosen_ ? chosen_ : standard_;
  }

  void set(std::shared_ptr<spdlog::logger> logger) {
    const std::lock_guard lock{mutex_};
    chosen_.swap(logger);
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<spdlog::logger> chosen_;
  std::shared_ptr<spdlog::logger> standard_ = std::make_shared<spdlog::logger>(
      "dynpool", std::make_shared<spdlog::sinks::stderr_color_sink_mt>());
};

}  // namespace

void set_logger(std::shared_ptr<spdlog::logger> logger) {
  LoggerSlot::instance().set(std::move(logger));
}

void support::log_line(LogLevel level, std::string_view message) {
  constexpr std::array levels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  constexpr std::size_t max_line_bytes = 4096;
  const std::string line = shorten(printable(message), max_line_bytes);
  LoggerSlot::instance().get()->log(levels.at(static_cast<std::size_t>(level)),
                                    spdlog::string_view_t{line});
}

}  // namespace dynpool
