#include "notify/channel_config.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "dynpool/registry.hpp"
#include "json/node.hpp"

namespace dynpool::notify {
namespace {

constexpr std::size_t max_channels = 32;

ChannelConfig read_channel(const json::Node& node, const http::SecretSource& secrets) {
  node.object({"type", "name", "url", "secret", "tls", "changes"});
  ChannelConfig channel{
      .type = static_cast<ChannelType>(node.at("type").choice(channel_type_names)),
      .url = http::read_url(node.at("url"), secrets)};
  if (const auto name = node.find("name")) {
    channel.name = name->text();
    if (!is_valid_pool_name(channel.name)) name->fail("must match [A-Za-z0-9_.-]{1,64}");
  }
  if (const auto secret = node.find("secret")) {
    if (channel.type == ChannelType::slack || channel.type == ChannelType::wecom) {
      secret->fail("is not used by this type of channel, whose address is its secret");
    }
    channel.secret = http::read_secret(*secret, secrets);
  }
  if (const auto tls = node.find("tls")) {
    if (!channel.url.tls) tls->fail("needs an https:// address");
    channel.tls = http::read_tls(*tls);
  }
  // To Alertmanager everything is an alert, and a change should not page anyone unasked.
  const auto changes = node.find("changes");
  channel.changes = changes ? changes->flag() : channel.type != ChannelType::alertmanager;
  return channel;
}

/// "slack", then "slack-2" and so on.
std::string unused_name(ChannelType type, const std::set<std::string>& taken) {
  const std::string stem{channel_type_names.at(static_cast<std::size_t>(type))};
  std::string name = stem;
  for (int number = 2; taken.contains(name); ++number) name = stem + "-" + std::to_string(number);
  return name;
}

}  // namespace

std::vector<ChannelConfig> read_channels(const json::Node& alerts,
                                         const http::SecretSource& secrets) {
  const std::optional<json::Node> list = alerts.object({"channels"}).find("channels");
  if (!list) return {};
  const std::vector<json::Node> items = list->items();
  if (items.size() > max_channels)
    list->fail("may have at most " + std::to_string(max_channels) + " entries");

  std::vector<ChannelConfig> channels;
  std::set<std::string> taken{log_channel_name, callback_channel_name};
  for (const json::Node& item : items) {
    const std::string& name = channels.emplace_back(read_channel(item, secrets)).name;
    if (!name.empty() && !taken.insert(name).second) item.at("name").fail("is another channel's");
  }
  for (ChannelConfig& channel : channels) {
    if (channel.name.empty()) channel.name = *taken.insert(unused_name(channel.type, taken)).first;
  }
  return channels;
}

}  // namespace dynpool::notify
