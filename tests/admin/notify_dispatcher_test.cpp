#include <gmock/gmock.h>
#include <sys/wait.h>
#include <nlohmann/json.hpp>

#include <future>
#include <optional>
#include <thread>

#include "json/json.hpp"
#include "notify/dispatcher.hpp"
#include "support/captured_log.hpp"
#include "support/raw_socket.hpp"
#include "support/receiver.hpp"

namespace dynpool::notify {
namespace {

using test::eventually;
using test::Receiver;
using testing::HasSubstr;
using testing::Not;

class Dispatching : public testing::Test {
 protected:
  static ChannelConfig channel(const std::string& name, const Receiver& receiver,
                               ChannelType type = ChannelType::webhook) {
    return {type, name, http::Url::parse(receiver.url() + "?key=hush")};
  }

  /// Accepts connections and never answers.
  ChannelConfig hanging_channel() const {
    return {.name = "hanging", .url = {.host = "127.0.0.1", .port = silent.port()}};
  }

  static Notice alert(Notice::Kind kind = Notice::Kind::firing) {
    return {.kind = kind, .name = "QueueSaturated", .pool = "orders", .summary = "90 of 100."};
  }

  double count(const std::string& family_name, const std::string& name) const {
    for (const prometheus::MetricFamily& family : dispatcher->collect()) {
      for (const prometheus::ClientMetric& metric : family.metric) {
        if (family.name == family_name && metric.label.at(0).value == name)
          return metric.counter.value;
      }
    }
    return -1;
  }

  http::Response post_test_notice() {
    http::Access access;
    access.set_tokens({{"ana", "secret"}});
    http::Router router{access};
    dispatcher->add_routes(router);
    return router.answer({"POST", "/api/v1/alerts/test", {}, {{"authorization", "Bearer secret"}}});
  }

  const std::string sent = "dynpool_notices_sent_total";
  const std::string failures = "dynpool_notice_failures_total";
  const std::string dropped = "dynpool_notices_dropped_total";
  test::CapturedLog log;
  http::Listener silent{"127.0.0.1", 0};
  std::optional<Dispatcher> dispatcher{std::in_place, "shop", "web-1"};
};

TEST_F(Dispatching, AlertsGoToTheLog) {
  dispatcher->notify(alert());
  dispatcher->notify(alert(Notice::Kind::changed));
  dispatcher->notify(alert(Notice::Kind::resolved));
  ASSERT_TRUE(log.shows("resolved"));
  EXPECT_EQ(log.text(),
            "warning: QueueSaturated firing in pool orders: 90 of 100.\n"
            "info: QueueSaturated resolved in pool orders: 90 of 100.\n");
}

TEST_F(Dispatching, TheCallbackRunsOnAThreadOfItsOwnAndMayThrow) {
  std::promise<std::pair<std::thread::id, Notice>> heard;
  dispatcher.emplace("shop", "web-1", [&](const Notice& notice) {
    if (notice.kind == Notice::Kind::firing) throw std::runtime_error{"oops"};
    heard.set_value({std::this_thread::get_id(), notice});
  });
  dispatcher->notify(alert());
  dispatcher->notify(alert(Notice::Kind::resolved));
  const auto [thread, notice] = heard.get_future().get();
  EXPECT_NE(thread, std::this_thread::get_id());
  EXPECT_EQ(notice.service + "/" + notice.instance, "shop/web-1");
  EXPECT_EQ(count(failures, "callback"), 1);
  EXPECT_TRUE(log.shows("channel callback has given up on QueueSaturated: oops"));
  dispatcher.reset();
}

TEST_F(Dispatching, EveryTypeOfWebhookIsPostedJson) {
  const Receiver receiver{{{.body = R"({"errcode": 0, "code": 0})"}}};
  const std::vector<ChannelConfig> channels{
      channel("a", receiver), channel("b", receiver, ChannelType::slack),
      channel("c", receiver, ChannelType::dingtalk), channel("d", receiver, ChannelType::wecom),
      channel("e", receiver, ChannelType::feishu)};
  dispatcher->configure(channels);
  dispatcher->notify(alert());
  for (const ChannelConfig& config : channels) {
    ASSERT_TRUE(eventually([&] { return count(sent, config.name) == 1; })) << config.name;
  }
  ASSERT_EQ(receiver.requests().size(), channels.size());
  for (const http::Request& request : receiver.requests()) {
    EXPECT_EQ(request.headers.at("content-type"), "application/json");
    EXPECT_EQ(request.query.at("key"), "hush");
    EXPECT_THAT(request.body, HasSubstr("90 of 100."));
  }
}

TEST_F(Dispatching, AFailureIsCountedLoggedWithoutTheAddressAndTriedAgainSignedAnew) {
  const Receiver receiver{
      {{.body = R"({"errcode": -1, "errmsg": "key=hush"})"}, {.body = R"({"errcode": 0})"}}};
  ChannelConfig robot = channel("robot", receiver, ChannelType::dingtalk);
  robot.secret = "hush";
  dispatcher->configure({robot});
  dispatcher->notify(alert());
  ASSERT_TRUE(eventually([&] { return count(sent, "robot") == 1; }));
  EXPECT_EQ(count(failures, "robot"), 1);
  EXPECT_EQ(count(dropped, "robot"), 0);
  EXPECT_NE(receiver.requests().at(0).query.at("sign"), receiver.requests().at(1).query.at("sign"));
  EXPECT_THAT(log.text(), testing::AllOf(HasSubstr("errcode -1"), Not(HasSubstr("hush")),
                                         Not(HasSubstr("127.0.0.1"))));
}

TEST_F(Dispatching, AHangingWebhookHoldsUpNoOtherAndKeepsABoundedQueue) {
  const Receiver receiver;
  dispatcher->configure({hanging_channel(), channel("well", receiver)});
  dispatcher->notify(alert());
  const test::RawSocket hung = test::RawSocket::accept(silent);
  ASSERT_TRUE(receiver.hears(1));
  EXPECT_EQ(count(failures, "hanging"), 0);

  dispatcher->configure({hanging_channel()});
  for (int i = 0; i < 2000; ++i) dispatcher->notify(alert(Notice::Kind::changed));
  EXPECT_EQ(count(dropped, "hanging"), 2000 - 1024);
}

TEST_F(Dispatching, ShutdownSendsWhatItCanAndAbandonsAHangingWebhook) {
  dispatcher->configure({hanging_channel()});
  dispatcher->notify(alert());
  const test::RawSocket hung = test::RawSocket::accept(silent);
  ASSERT_THAT(hung.read(), testing::StartsWith("POST"));
  dispatcher->notify(alert(Notice::Kind::resolved));
  dispatcher.reset();
  EXPECT_THAT(log.text(), testing::AllOf(HasSubstr("resolved"), Not(HasSubstr("timed out"))));
  EXPECT_NO_THROW(hung.read_to_end()) << "the connection was left open";
}

TEST_F(Dispatching, AReloadKeepsUnchangedChannelsAndTellsNewOnesWhatIsFiring) {
  const Receiver kept;
  const Receiver removed;
  const Receiver added;
  dispatcher->configure({channel("kept", kept), channel("moved", removed)});
  dispatcher->notify(alert());
  ASSERT_TRUE(removed.hears(1));

  dispatcher->configure({channel("moved", added), channel("kept", kept)});
  dispatcher->notify(alert(Notice::Kind::resolved));
  ASSERT_TRUE(kept.hears(2) && added.hears(2));
  for (const Receiver* receiver : {&kept, &added}) {
    EXPECT_EQ(json::parse(receiver->requests().at(0).body).at("status"), "firing");
    EXPECT_EQ(json::parse(receiver->requests().at(1).body).at("status"), "resolved");
  }
  EXPECT_EQ(removed.requests().size(), 1);
}

TEST_F(Dispatching, ChangesGoOnlyToChannelsThatWantThem) {
  const Receiver all;
  const Receiver alerts_only;
  ChannelConfig quiet = channel("quiet", alerts_only);
  quiet.changes = false;
  dispatcher->configure({channel("all", all), quiet});
  dispatcher->notify({.kind = Notice::Kind::changed, .name = "SettingsChanged"});
  ASSERT_TRUE(all.hears(1));
  EXPECT_THAT(all.requests().at(0).body, HasSubstr("SettingsChanged"));
  dispatcher.reset();
  EXPECT_THAT(alerts_only.requests(), testing::IsEmpty());
}

TEST_F(Dispatching, TheTestRouteSaysHowEachChannelFared) {
  const Receiver well;
  const Receiver gone{{{.status = 404}}};
  dispatcher->configure({channel("well", well), channel("gone", gone), hanging_channel()});
  auto first = std::async(std::launch::async, [this] { return post_test_notice(); });
  ASSERT_TRUE(well.hears(1));
  EXPECT_EQ(post_test_notice().status, 409);
  EXPECT_THAT(well.requests().at(0).body, HasSubstr("ana is testing"));
  EXPECT_EQ(json::parse(first.get().body), json::parse(R"({"channels": [
      {"name": "log", "status": "delivered"},
      {"name": "well", "status": "delivered"},
      {"name": "gone", "status": "failed", "error": "the receiver answered HTTP 404"},
      {"name": "hanging", "status": "pending"}]})"));
}

TEST_F(Dispatching, ItsDestructorReturnsInAForkedChild) {
  const pid_t child = test::check_call(fork(), "fork");
  if (child == 0) {
    dispatcher.reset();
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace dynpool::notify
