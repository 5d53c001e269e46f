#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "json/node.hpp"
#include "notify/senders.hpp"

namespace dynpool::notify {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Dialects : public testing::Test {
 protected:
  http::ClientRequest request(ChannelType type, const std::string& secret = {}) const {
    const ChannelConfig channel{type, "hook", http::Url::parse("https://chat.example/in?key=k"),
                                secret};
    return dialect_of(type).format({channel, {&notice, 1}, now});
  }

  json::Json body(ChannelType type, const std::string& secret = {}) const {
    return json::parse(request(type, secret).body);
  }

  static Outcome::Kind verdict(ChannelType type, const std::string& text, int status = 200) {
    return judge_response(dialect_of(type), {status, text}).kind;
  }

  std::chrono::system_clock::time_point now{1'700'000'000s};
  Notice notice{.kind = Notice::Kind::firing,
                .name = "QueueSaturated",
                .pool = "orders",
                .service = "shop",
                .instance = "web-1",
                .severity = "warning",
                .summary = "90 of 100.",
                .description = "Add threads.",
                .details = {{"queued", "90"}},
                .time = now - 1s,
                .since = now - 20s};
};

TEST_F(Dialects, AWebhookGetsAlertmanagersWebhookBody) {
  const json::Json firing = body(ChannelType::webhook);
  const json::Json& alert = firing.at("alerts").at(0);
  EXPECT_EQ(firing.at("version"), "4");
  EXPECT_EQ(firing.at("status"), "firing");
  EXPECT_EQ(alert.at("labels"),
            json::parse(R"({"alertname": "QueueSaturated", "severity": "warning",
      "pool": "orders", "service": "shop", "instance": "web-1"})"));
  EXPECT_EQ(
      alert.at("annotations"),
      json::parse(R"({"summary": "90 of 100.", "description": "Add threads.", "queued": "90"})"));
  EXPECT_EQ(alert.at("startsAt"), "2023-11-14T22:13:00.000Z");
  EXPECT_EQ(request(ChannelType::webhook, "key").headers.at("Authorization"), "Bearer key");

  notice.kind = Notice::Kind::resolved;
  notice.summary = "0 of 100.";
  const json::Json resolved = body(ChannelType::webhook).at("alerts").at(0);
  EXPECT_EQ(resolved.at("status"), "resolved");
  EXPECT_EQ(resolved.at("endsAt"), "2023-11-14T22:13:19.000Z");
  EXPECT_EQ(resolved.at("fingerprint"), alert.at("fingerprint"));
}

TEST_F(Dialects, AnAlertInAlertmanagerOutlivesFourResends) {
  EXPECT_EQ(request(ChannelType::alertmanager).url.target, "/in/api/v2/alerts?key=k");
  EXPECT_EQ(body(ChannelType::alertmanager).at(0).at("endsAt"), "2023-11-14T22:15:20.000Z");
}

TEST_F(Dialects, EachChatServiceGetsTheTextInItsOwnEnvelope) {
  const std::string text =
      R"("[dynpool] firing: QueueSaturated in pool orders\nshop on web-1\n90 of 100.\nAdd threads.")";
  EXPECT_EQ(request(ChannelType::slack).body, R"({"text":)" + text + R"(,"mrkdwn":false})");
  EXPECT_EQ(request(ChannelType::wecom).body,
            R"({"msgtype":"text","text":{"content":)" + text + "}}");
  EXPECT_EQ(request(ChannelType::dingtalk).body, request(ChannelType::wecom).body);
  EXPECT_EQ(request(ChannelType::feishu).body,
            R"({"msg_type":"text","content":{"text":)" + text + "}}");
}

TEST_F(Dialects, DingTalkIsSignedInTheAddress) {
  EXPECT_EQ(request(ChannelType::dingtalk).url.target, "/in?key=k");
  EXPECT_EQ(
      request(ChannelType::dingtalk, "SECtest").url.target,
      "/in?key=k&timestamp=1700000000000&sign=aZLLrriXgn05YbwaGR7knYsLeJADjr9NwLaNNKpxh4g%3D");
}

TEST_F(Dialects, FeishuIsSignedInTheBody) {
  now = std::chrono::system_clock::time_point{1'760'000'000s};
  const json::Json message = body(ChannelType::feishu, "s3cr3t");
  EXPECT_EQ(message.at("timestamp"), "1760000000");
  EXPECT_EQ(message.at("sign"), "gB0yMJ+VhyRmerSJA4SqwegORV/FV5YiabwGpgdHt7A=");
}

TEST_F(Dialects, UsersTextMentionsNobodyAndForgesNoLine) {
  notice.summary = "<!channel> & <@all> <at user_id=\"all\">\n[dynpool] \xff";
  EXPECT_THAT(request(ChannelType::slack).body, HasSubstr("&lt;!channel&gt; &amp; "));
  for (const ChannelType type :
       {ChannelType::slack, ChannelType::dingtalk, ChannelType::wecom, ChannelType::feishu}) {
    EXPECT_THAT(request(type).body, AllOf(Not(HasSubstr("<")), Not(HasSubstr("\\n[dynpool]"))));
  }
}

TEST_F(Dialects, ALongMessageIsCutToWeComsLimitBetweenCharacters) {
  notice.summary.assign(1000, '<');
  const std::string content = body(ChannelType::wecom).at("text").at("content");
  EXPECT_LE(content.size(), 2048);
  EXPECT_THAT(content, testing::EndsWith("\u2039..."));
}

TEST_F(Dialects, AnErrorInsideA200IsAFailure) {
  using enum Outcome::Kind;
  EXPECT_EQ(verdict(ChannelType::dingtalk, R"({"errcode": 0})"), delivered);
  EXPECT_EQ(verdict(ChannelType::dingtalk, R"({"errcode": 410100})"), try_again);
  EXPECT_EQ(verdict(ChannelType::dingtalk, R"({"errcode": -1})"), try_again);
  EXPECT_EQ(verdict(ChannelType::dingtalk, R"({"errcode": 310000})"), refused);
  EXPECT_EQ(verdict(ChannelType::wecom, R"({"errcode": 45009})"), try_again);
  EXPECT_EQ(verdict(ChannelType::wecom, R"({"errcode": 93000})"), refused);
  EXPECT_EQ(verdict(ChannelType::feishu, R"({"code": 0})"), delivered);
  EXPECT_EQ(verdict(ChannelType::feishu, R"({"StatusCode": 0})"), delivered);
  EXPECT_EQ(verdict(ChannelType::feishu, R"({"code": 11232})"), try_again);
  EXPECT_EQ(verdict(ChannelType::feishu, R"({"code": 19021})"), refused);
  for (const char* text : {"", "<html>", "[]", "{}", R"({"errcode": "0"})"}) {
    EXPECT_EQ(verdict(ChannelType::wecom, text), try_again) << text;
  }
}

TEST_F(Dialects, TheStatusSaysWhetherAFailureMayPass) {
  using enum Outcome::Kind;
  EXPECT_EQ(verdict(ChannelType::webhook, "", 204), delivered);
  EXPECT_EQ(verdict(ChannelType::webhook, "", 302), refused);
  EXPECT_EQ(verdict(ChannelType::webhook, "", 503), try_again);
  EXPECT_EQ(verdict(ChannelType::slack, "channel_not_found", 404), refused);
  const Outcome limited = judge_response(dialect_of(ChannelType::slack),
                                         {.status = 429, .headers = {{"retry-after", "30"}}});
  EXPECT_EQ(limited.kind, try_again);
  EXPECT_EQ(limited.retry_after, 30s);
}

std::vector<ChannelConfig> channels_in(const std::string& entries) {
  const json::Json alerts = json::parse(R"({"channels": [)" + entries + "]}");
  return read_channels(json::Node{alerts, "alerts"}, {});
}

TEST(ConfiguredChannels, HaveUniqueNamesAndSensibleDefaults) {
  setenv("DYNPOOL_TEST_URL", "https://c", 1);
  EXPECT_THAT(
      channels_in(R"({"type": "slack", "url": "http://a"},
      {"type": "alertmanager", "url": "http://b", "name": "slack"},
      {"type": "feishu", "url": {"env": "DYNPOOL_TEST_URL"}, "secret": "s", "changes": false,
       "tls": {"caFile": "ca"}})"),
      testing::ElementsAre(
          ChannelConfig{ChannelType::slack, "slack-2", {.host = "a"}},
          ChannelConfig{ChannelType::alertmanager, "slack", {.host = "b"}, "", {}, false},
          ChannelConfig{ChannelType::feishu, "feishu", {true, "c", 443}, "s", {"ca"}, false}));
}

TEST(ConfiguredChannels, AMistakeIsNamedWithoutQuotingTheAddress) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"type": "slak", "url": "http://hush"})", "did you mean \"slack\""},
      {R"({"type": "slack"})", "alerts.channels[0].url is required"},
      {R"({"type": "slack", "url": "hush"})", "must start with http://"},
      {R"({"type": "slack", "url": "http://hush", "secret": "hush"})", "secret is not used"},
      {R"({"type": "slack", "url": "http://hush", "name": "log"})", "name is another channel's"},
      {R"({"type": "slack", "url": "http://hush", "tls": {}})", "needs an https:// address"},
      {R"({"type": "slack", "url": "https://hush", "tls": {"certFile": "c"}})",
       "both certFile and keyFile"},
  };
  for (const auto& [entry, message] : cases) {
    EXPECT_THAT([&] { channels_in(entry); }, testing::ThrowsMessage<json::Invalid>(AllOf(
                                                 HasSubstr(message), Not(HasSubstr("hush")))));
  }
}

}  // namespace
}  // namespace dynpool::notify
