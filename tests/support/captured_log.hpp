#pragma once

#include <spdlog/logger.h>
#include <spdlog/sinks/ringbuffer_sink.h>

#include <memory>
#include <string>
#include <string_view>

#include "dynpool/logging.hpp"
#include "support/eventually.hpp"

namespace dynpool::test {

/// Takes dynpool's log for as long as it lives. Lines read "warning: the message".
class CapturedLog {
 public:
  CapturedLog() {
    sink_->set_pattern("%l: %v");
    set_logger(std::make_shared<spdlog::logger>("test", sink_));
  }
  CapturedLog(const CapturedLog&) = delete;
  CapturedLog& operator=(const CapturedLog&) = delete;
  ~CapturedLog() { set_logger(nullptr); }

  std::string text() const {
    std::string all;
    for (const std::string& line : sink_->last_formatted()) all += line;
    return all;
  }

  /// Whether `part` showed up before the timeout.
  [[nodiscard]] bool shows(std::string_view part) const {
    return eventually([&] { return text().find(part) != std::string::npos; });
  }

 private:
  using Sink = spdlog::sinks::ringbuffer_sink_mt;

  std::shared_ptr<Sink> sink_ = std::make_shared<Sink>(1024);
};

}  // namespace dynpool::test
