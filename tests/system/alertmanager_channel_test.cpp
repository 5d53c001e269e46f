#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "json/json.hpp"
#include "notify/dispatcher.hpp"
#include "support/monitoring.hpp"
#include "support/receiver.hpp"

namespace dynpool::test {
namespace {

std::vector<std::string> sorted_keys(const json::Json& object) {
  std::vector<std::string> keys;
  for (const auto& member : object.items()) keys.push_back(member.key());
  std::ranges::sort(keys);
  return keys;
}

TEST(AlertmanagerChannel, FiresAndResolvesAndItsWebhookReadsLikeOurs) {
  const Receiver relayed;
  const Receiver direct;
  const Alertmanager alertmanager{
      "route: {receiver: hook, group_wait: 0s, group_interval: 1s}\n"
      "receivers: [{name: hook, webhook_configs: [{url: '" +
      relayed.url() + "'}]}]\n"};
  notify::Dispatcher dispatcher{"shop", "web-1"};
  dispatcher.configure(
      {{notify::ChannelType::alertmanager, "manager", http::Url::parse(alertmanager.url())},
       {notify::ChannelType::webhook, "hook", http::Url::parse(direct.url())}});

  Notice notice{.kind = Notice::Kind::firing,
                .name = "QueueSaturated",
                .pool = "orders",
                .severity = "warning",
                .summary = "90 of 100.",
                .details = {{"queueCapacity", "100"}}};
  dispatcher.notify(notice);
  ASSERT_TRUE(relayed.hears(1) && direct.hears(1));
  EXPECT_EQ(json::parse(alertmanager.get("/api/v2/alerts")).size(), 1);

  notice.kind = Notice::Kind::resolved;
  notice.time = std::chrono::system_clock::now();
  dispatcher.notify(notice);
  ASSERT_TRUE(relayed.hears(2) && direct.hears(2));
  EXPECT_EQ(json::parse(alertmanager.get("/api/v2/alerts")).size(), 0);

  for (const std::size_t i : {0U, 1U}) {
    const json::Json theirs = json::parse(relayed.requests().at(i).body);
    const json::Json ours = json::parse(direct.requests().at(i).body);
    EXPECT_EQ(theirs.at("status"), i == 0 ? "firing" : "resolved");
    EXPECT_EQ(ours.at("status"), theirs.at("status"));
    EXPECT_EQ(sorted_keys(ours), sorted_keys(theirs));
    EXPECT_EQ(sorted_keys(ours.at("alerts").at(0)), sorted_keys(theirs.at("alerts").at(0)));
    EXPECT_EQ(sorted_keys(ours.at("commonLabels")), sorted_keys(theirs.at("commonLabels")));
  }
}

}  // namespace
}  // namespace dynpool::test
