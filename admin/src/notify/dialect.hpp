#pragma once

#include <chrono>
#include <span>

#include "http/client.hpp"
#include "notify/channel_config.hpp"
#include "notify/outbox.hpp"

namespace dynpool::notify {

/// What is to be said, to whom, and when.
struct Letter {
  const ChannelConfig& channel;
  /// One, unless the dialect asks for alerts to be resent.
  std::span<const Notice> notices;
  std::chrono::system_clock::time_point now;
};

/// All that differs between the types of channel. Its functions are pure.
struct Dialect {
  /// The address, headers and body of a POST. Called for each attempt, so signatures are fresh.
  http::ClientRequest (*format)(const Letter&) = nullptr;
  /// Looks for an error inside a 2xx response. Null if there can be none.
  Outcome (*judge)(const http::Response&) = nullptr;
  Pace pace{};
};

Dialect webhook_dialect();
Dialect alertmanager_dialect();
Dialect slack_dialect();
Dialect dingtalk_dialect();
Dialect wecom_dialect();
Dialect feishu_dialect();

}  // namespace dynpool::notify
