#include "dynpool/history.hpp"

#include <gtest/gtest.h>

#include "wording.hpp"

namespace dynpool {
namespace {

using namespace std::chrono_literals;

/// A pool that has finished 100 tasks a second for `age`.
Sample steady_sample(Duration age) {
  Stats stats;
  stats.time = TimePoint{1h + age};
  stats.completed = age / 10ms;
  stats.run.buckets[3] = stats.completed;
  return Sample::of(stats);
}

History steady_history(Duration length, Duration step) {
  History history;
  for (Duration age{}; age <= length; age += step) history.add(steady_sample(age));
  return history;
}

TEST(History, StaysWithinItsSizeHoweverLongAndOftenItIsFed) {
  History history;
  for (Duration age{}; age < 1h; age += 330ms) {
    history.add(steady_sample(age));
    ASSERT_LE(history.samples().size_bytes(), 50'000);
    ASSERT_EQ(history.samples().back().time, TimePoint{1h + age});
  }
}

TEST(History, ReachesBackFifteenMinutesWithASampleForEachSecondOfTheLast) {
  const History history = steady_history(20min, 500ms);
  const auto all = history.samples();
  EXPECT_GE(all.back().time - all.front().time, 15min);
  EXPECT_LE(all.back().time - all.front().time, 15min + History::coarse_step);
  for (std::size_t i = 1; i < all.size(); ++i) {
    const bool recent = all.back().time - all[i].time < 1min;
    EXPECT_LE(all[i].time - all[i - 1].time, recent ? History::fine_step : History::coarse_step);
  }
}

TEST(History, AWindowCoversWhatWasAskedForOrAllThereIs) {
  const History history = steady_history(30s, 1s);
  const Window recent = history.window(10s);
  EXPECT_EQ(recent.length, 10s);
  EXPECT_EQ(recent.run.count(), 1000);
  EXPECT_DOUBLE_EQ(recent.rate(recent.completed), 100);
  EXPECT_EQ(history.window(Duration::max()).length, 30s);
}

TEST(History, AnEmptyOneHasAnEmptyWindow) {
  const Window window = History{}.window(1min);
  EXPECT_EQ(window.length, 0s);
  EXPECT_EQ(window.rate(window.submitted), 0);
}

TEST(History, CountsExactlyPastFourBillionTasks) {
  constexpr std::int64_t each_step = 3'000'000'000;
  History history;
  Stats stats;
  for (int step = 0; step <= 3; ++step) {
    history.add(Sample::of(stats));
    stats.time += 1s;
    stats.wait.buckets[0] += each_step;
  }
  EXPECT_EQ(history.window(3s).wait.count(), 3 * each_step);
}

TEST(Quantile, InterpolatesWithinABucket) {
  Histogram histogram{.sum_seconds = 2};
  histogram.buckets[0] = 50;   // up to 10us
  histogram.buckets[12] = 50;  // 50ms to 100ms
  EXPECT_EQ(quantile(histogram, 0.25), 5us);
  EXPECT_EQ(quantile(histogram, 0.75), 75ms);
  EXPECT_EQ(quantile(histogram, 1), 100ms);
  EXPECT_EQ(mean(histogram), 20ms);
}

TEST(Quantile, IsZeroWithNoDataAndTheLastBoundBeyondIt) {
  Histogram histogram;
  EXPECT_EQ(quantile(histogram, 0.99), 0s);
  EXPECT_EQ(mean(histogram), 0s);
  histogram.buckets.back() = 1;
  EXPECT_EQ(quantile(histogram, 0.99), 10min);
}

TEST(Wording, RoundsToWhatAPersonWouldSay) {
  EXPECT_EQ(wording::roughly(0s), "0s");
  EXPECT_EQ(wording::roughly(250'400ns), "250us");
  EXPECT_EQ(wording::roughly(1'234ms), "1.2s");
  EXPECT_EQ(wording::roughly(9'970ms), "10s");
  EXPECT_EQ(wording::roughly(125'300ms), "2m5s");
  EXPECT_EQ(wording::percent(0.974), "97%");
  EXPECT_EQ(wording::percent(0.005), "0.5%");
}

}  // namespace
}  // namespace dynpool
