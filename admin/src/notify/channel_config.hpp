#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "http/credentials.hpp"

namespace dynpool::notify {

enum class ChannelType : std::uint8_t { webhook, alertmanager, slack, dingtalk, wecom, feishu };

/// The names of the types, in their order.
inline constexpr std::array<std::string_view, 6> channel_type_names{
    "webhook", "alertmanager", "slack", "dingtalk", "wecom", "feishu"};

/// The channels that need no configuring.
inline constexpr const char* log_channel_name = "log";
inline constexpr const char* callback_channel_name = "callback";

/// One entry of the config file's "alerts.channels".
struct ChannelConfig {
  ChannelType type = ChannelType::webhook;
  /// Stands for the channel in logs, metrics and replies, which never show its address.
  std::string name{};
  http::Url url{};
  /// DingTalk's or Feishu's signing secret, or a bearer token for a webhook or Alertmanager.
  std::string secret{};
  http::TlsFiles tls{};
  /// Whether it hears of changes to settings as well as of alerts.
  bool changes = true;

  bool operator==(const ChannelConfig&) const = default;
};

/// Reads the config file's "alerts". Throws json::Invalid.
std::vector<ChannelConfig> read_channels(const json::Node& alerts,
                                         const http::SecretSource& secrets);

}  // namespace dynpool::notify
