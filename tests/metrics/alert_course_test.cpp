// Hold, hysteresis, repeat and silence, shown on QueueSaturated.

#include <gmock/gmock.h>

#include "metrics/imagined_pool.hpp"

namespace dynpool {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class AlertCourse : public test::ImaginedPool {
 protected:
  static constexpr Alert alert = Alert::queue_saturated;
  const Said fired{"QueueSaturated fired"};
  const Said resolved{"QueueSaturated resolved"};

  void saturate() {
    stats.queued = 90;
    ASSERT_EQ(pass(3s), fired);
  }
  AlertState state() const { return tracker.status(alert).state; }
};

TEST_F(AlertCourse, FiresOnceTheThresholdHasHeld) {
  stats.queued = 80;
  EXPECT_EQ(pass(2s), Said{});
  EXPECT_EQ(state(), AlertState::pending);
  EXPECT_EQ(pass(step), fired);
  EXPECT_EQ(state(), AlertState::firing);
  EXPECT_THAT(summary, HasSubstr("80% full (80 of 100)"));
}

TEST_F(AlertCourse, ADipStartsTheHoldAgain) {
  for (int spike = 0; spike < 10; ++spike) {
    stats.queued = 100;
    EXPECT_EQ(pass(2s), Said{});
    stats.queued = 79;
    EXPECT_EQ(pass(step), Said{});
  }
}

TEST_F(AlertCourse, HoveringAtTheThresholdIsOneIncident) {
  saturate();
  for (const int queued : {79, 81, 61, 85, 70}) {
    stats.queued = queued;
    EXPECT_EQ(pass(20s), Said{});
  }
  stats.queued = 59;
  EXPECT_EQ(pass(2s), Said{});
  EXPECT_EQ(pass(1min), resolved);
  EXPECT_THAT(summary, HasSubstr("Back to normal after 1m43s. It said: The queue is 90% full"));
}

TEST_F(AlertCourse, TroubleThatComesAndGoesSoonCountsAsOneIncident) {
  std::size_t notices = 0;
  for (int wave = 0; wave < 50; ++wave) {
    stats.queued = 100;
    notices += pass(5s).size();
    stats.queued = 0;
    notices += pass(10s).size();
  }
  EXPECT_EQ(notices, 7);
  EXPECT_EQ(pass(11min), resolved);

  saturate();
  stats.queued = 0;
  EXPECT_EQ(pass(3s), resolved) << "a quiet spell makes it forget the flapping";
}

TEST_F(AlertCourse, RepeatsAtItsIntervalWithFreshNumbers) {
  stats.settings.alerts.queue_saturated.repeat = 1min;
  saturate();
  stats.queued = 97;
  EXPECT_EQ(pass(59s), Said{});
  EXPECT_EQ(pass(1s), Said{"QueueSaturated repeated"});
  EXPECT_THAT(summary, HasSubstr("97 of 100"));

  stats.settings.alerts.queue_saturated.repeat = 0s;
  EXPECT_EQ(pass(5min), Said{});
}

TEST_F(AlertCourse, ASilenceKeepsBackTheNoticeUntilItExpires) {
  tracker.silence(alert, Silence{.until = stats.time + 30s});
  stats.queued = 100;
  EXPECT_EQ(pass(29s), Said{});
  EXPECT_EQ(state(), AlertState::firing);
  EXPECT_EQ(pass(1s), fired);
  EXPECT_FALSE(tracker.status(alert).silence);
}

TEST_F(AlertCourse, WhatBeginsAndEndsInSilenceIsNeverMentioned) {
  tracker.silence(alert, Silence{.until = stats.time + 30s});
  stats.queued = 100;
  EXPECT_EQ(pass(10s), Said{});
  stats.queued = 0;
  EXPECT_EQ(pass(1min), Said{});
}

TEST_F(AlertCourse, WhatWasAnnouncedResolvesAloudDespiteASilence) {
  stats.settings.alerts.queue_saturated.repeat = 10s;
  saturate();
  tracker.silence(alert, Silence{.until = stats.time + 1h});
  EXPECT_EQ(pass(1min), Said{});
  stats.queued = 0;
  EXPECT_EQ(pass(3s), resolved);
}

TEST_F(AlertCourse, FollowsAChangeOfItsThreshold) {
  stats.queued = 30;
  EXPECT_EQ(pass(10s), Said{});
  stats.settings.alerts.queue_saturated.threshold = 0.25;
  EXPECT_EQ(pass(3s), fired);
  stats.settings.alerts.queue_saturated.threshold = 0.9;
  EXPECT_EQ(pass(3s), resolved);
}

TEST_F(AlertCourse, DisablingResolvesAtOnce) {
  saturate();
  stats.settings.alerts.queue_saturated.enabled = false;
  EXPECT_EQ(pass(step), resolved);
  EXPECT_THAT(summary, HasSubstr("disabled"));
  EXPECT_EQ(pass(1min), Said{});
}

TEST_F(AlertCourse, ResolvesWhenThePoolIsDestroyed) {
  saturate();
  Said said;
  record(tracker.close("The pool was destroyed"), said);
  EXPECT_EQ(said, resolved);
  EXPECT_THAT(summary, HasSubstr("The pool was destroyed"));
}

}  // namespace
}  // namespace dynpool
