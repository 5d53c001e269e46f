#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace dynpool {

/// Something that an operator should hear about. A plain value.
struct Notice {
  enum class Kind : std::uint8_t {
    firing,    ///< An alert has begun, or goes on.
    resolved,  ///< It has ended.
    changed,   ///< A pool's settings have changed.
    test,      ///< Someone is trying the channels.
  };

  Kind kind = Kind::test;
  /// The alert's name, such as "QueueSaturated"; else "SettingsChanged" or "TestNotice".
  std::string name{};
  /// Empty in a test notice.
  std::string pool{};
  std::string service{};
  std::string instance{};
  /// "info", "warning" or "critical". The same when an alert fires and when it resolves.
  std::string severity = "info";
  /// One line, with the numbers that caused the notice.
  std::string summary{};
  /// The likely cause and what to do about it. May be empty.
  std::string description{};
  /// Further facts by name, which webhooks and Alertmanager get as annotations.
  std::map<std::string, std::string> details{};
  /// When this happened.
  std::chrono::system_clock::time_point time = std::chrono::system_clock::now();
  /// When the alert began.
  std::chrono::system_clock::time_point since = time;
};

std::string_view to_string(Notice::Kind kind);

/// Hears notices one at a time, on a thread of its own. What it throws is logged and counted.
using NoticeCallback = std::function<void(const Notice&)>;

}  // namespace dynpool
