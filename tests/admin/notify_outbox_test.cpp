#include <gmock/gmock.h>

#include "notify/outbox.hpp"
#include "notify/senders.hpp"

namespace dynpool::notify {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

class Outboxes : public testing::Test {
 protected:
  void push(Notice::Kind kind, const std::string& name) {
    outbox.push({.kind = kind, .name = name}, now);
  }

  /// Goes to when the next parcel is due and settles it. Returns what was in it.
  std::string send(const Outcome& outcome = {}) {
    now = std::max(now, outbox.next_due());
    Parcel parcel = outbox.take(now).value();
    std::string content;
    for (const Notice& notice : parcel.notices)
      content += notice.name + " " + std::string{to_string(notice.kind)} + ";";
    outbox.settle(std::move(parcel), outcome, now);
    return content;
  }

  bool is_idle() const { return outbox.next_due() == TimePoint::max(); }

  const Outcome failure{Outcome::Kind::try_again};
  Outbox outbox{{}};
  TimePoint now{1h};
};

TEST_F(Outboxes, AlertsKeepTheirOrderThroughARetryAndOvertakeChanges) {
  push(Notice::Kind::changed, "c");
  push(Notice::Kind::firing, "a");
  push(Notice::Kind::resolved, "a");
  EXPECT_THAT((std::vector{send(failure), send(), send(), send()}),
              ElementsAre("a firing;", "a firing;", "a resolved;", "c changed;"));
  EXPECT_TRUE(is_idle());
  EXPECT_EQ(outbox.counts().sent, 3);
  EXPECT_EQ(outbox.counts().failed_attempts, 1);
}

TEST_F(Outboxes, BackOffDoublesToAMinuteAndThenItGivesUp) {
  push(Notice::Kind::firing, "a");
  std::vector<Duration> waits;
  for (send(failure); !is_idle(); send(failure)) {
    EXPECT_FALSE(outbox.take(outbox.next_due() - 1ns));
    waits.push_back(outbox.next_due() - now);
  }
  EXPECT_THAT(waits, ElementsAre(500ms, 1s, 2s, 4s, 8s, 16s, 32s, 60s, 60s));
  EXPECT_EQ(outbox.counts().dropped, 1);
}

TEST_F(Outboxes, RetryAfterIsObeyedWithinReason) {
  push(Notice::Kind::firing, "a");
  send({Outcome::Kind::try_again, "", 7s});
  EXPECT_EQ(outbox.next_due() - now, 7s);
  send({Outcome::Kind::try_again, "", 1000h});
  EXPECT_EQ(outbox.next_due() - now, Outbox::max_age);
}

TEST_F(Outboxes, ARefusalIsNotTriedAgain) {
  push(Notice::Kind::firing, "a");
  send({Outcome::Kind::refused});
  EXPECT_TRUE(is_idle());
  EXPECT_EQ(outbox.counts().dropped, 1);
}

TEST_F(Outboxes, AFullQueueDropsChangesAndThenTheOldestAlert) {
  push(Notice::Kind::firing, "0");
  push(Notice::Kind::changed, "c");
  for (std::size_t i = 1; i <= Outbox::capacity; ++i) push(Notice::Kind::firing, std::to_string(i));
  EXPECT_EQ(outbox.counts().dropped, 2);
  EXPECT_EQ(send(), "1 firing;");
}

TEST_F(Outboxes, StaleNewsIsDropped) {
  push(Notice::Kind::firing, "old");
  now += Outbox::max_age + 1s;
  push(Notice::Kind::firing, "new");
  EXPECT_EQ(send(), "new firing;");
  EXPECT_EQ(outbox.counts().dropped, 1);
}

TEST_F(Outboxes, AlertmanagerHearsAgainOfWhatStillFires) {
  outbox = Outbox{dialect_of(ChannelType::alertmanager).pace};
  const TimePoint start = now;
  push(Notice::Kind::firing, "a");
  push(Notice::Kind::firing, "b");
  EXPECT_THAT((std::vector{send(), send(), send()}),
              ElementsAre("a firing;", "b firing;", "a firing;b firing;"));
  push(Notice::Kind::resolved, "a");
  EXPECT_THAT((std::vector{send(), send()}), ElementsAre("a resolved;", "b firing;"));
  EXPECT_EQ(now - start, 60s);
  push(Notice::Kind::resolved, "b");
  send();
  EXPECT_TRUE(is_idle());
}

TEST_F(Outboxes, EachChatServiceIsUsedUpToItsRateLimitAndNoFurther) {
  const std::vector<std::pair<ChannelType, RateLimit>> published{
      {ChannelType::slack, {1, 1s}},
      {ChannelType::dingtalk, {20, 1min}},
      {ChannelType::wecom, {20, 1min}},
      {ChannelType::feishu, {5, 1s}},
      {ChannelType::feishu, {100, 1min}}};
  for (const auto& [type, limit] : published) {
    outbox = Outbox{dialect_of(type).pace};
    std::vector<TimePoint> times;
    for (int i = 0; i < 250; ++i) {
      push(Notice::Kind::firing, "a");
      send(i == 7 ? failure : Outcome{});
      times.push_back(now);
    }
    Duration tightest = Duration::max();
    for (std::size_t i = limit.count; i < times.size(); ++i)
      tightest = std::min(tightest, times[i] - times[i - limit.count]);
    EXPECT_EQ(tightest, limit.window);
  }
}

}  // namespace
}  // namespace dynpool::notify
