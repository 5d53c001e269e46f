#include <sched.h>

#include <future>

#include "admin/served_pool.hpp"
#include "tune/cpu_wait_meter.hpp"

namespace dynpool::test {
namespace {

using namespace std::chrono_literals;

class TunedPool : public ServedPool {
 protected:
  void SetUp() override {
    start();
    ASSERT_TRUE(eventually([&] {
      clock->advance(1s);
      return !get("/samples").at("/samples").empty();
    }));
  }
  void TearDown() override { gate_.set_value(); }

  void block_with(int tasks) {
    for (int i = 0; i < tasks; ++i) orders->post([opened = opened_] { opened.wait(); });
  }

  /// Lets time pass, a sample at a time, until `condition` holds.
  [[nodiscard]] bool in_time(const std::function<bool()>& condition) {
    return eventually([&] {
      if (condition()) return true;
      const std::string before = get("/samples").body;
      clock->advance(500ms);
      EXPECT_TRUE(eventually([&] { return get("/samples").body != before; }));
      return false;
    });
  }

 private:
  std::promise<void> gate_;
  std::shared_future<void> opened_ = gate_.get_future();
};

TEST_F(TunedPool, AdviceAlwaysHasItsThreeMembers) {
  const ApiReply advice = get("/advice");
  EXPECT_EQ(advice.at("/diagnosis"), "not_enough_data");
  EXPECT_TRUE(advice.at("/explanation").is_string());
  EXPECT_EQ(advice.at("/change"), json::Json::object());
  EXPECT_EQ(call("GET", "/api/v1/pools/order/advice").status, 404);
}

TEST_F(TunedPool, IsLeftAloneUnlessAutoTuneIsOn) {
  block_with(20);
  const TimePoint later = clock->now() + 3s;
  ASSERT_TRUE(in_time([&] { return clock->now() >= later; }));
  EXPECT_EQ(get("/advice").status, 200);
  EXPECT_EQ(orders->layers().version, 1);
}

TEST_F(TunedPool, GrowsWithinItsBoundsAndRecordsEachReason) {
  block_with(50);
  ASSERT_EQ(patch(R"({"autoTune":{"minThreads":2,"maxThreads":12,"targetWait":"20ms"}})").status,
            200);
  ASSERT_TRUE(in_time([&] { return max_size() == 12; }));
  EXPECT_TRUE(eventually([&] { return orders->stats().active == 12; }));

  const ChangeRecord step = server->history("orders").front();
  EXPECT_EQ(step.actor, "tuner");
  EXPECT_THAT(step.reason, testing::HasSubstr("Tasks are late"));
}

TEST_F(TunedPool, ReturnsToItsOwnSizeWhenAutoTuneIsSwitchedOff) {
  ASSERT_EQ(patch(R"({"autoTune":{"minThreads":9}})").status, 200);
  ASSERT_TRUE(in_time([&] { return max_size() == 9; }));
  ASSERT_EQ(patch(R"({"autoTune":false})").status, 200);
  EXPECT_TRUE(in_time([&] { return max_size() == 4; }));
  EXPECT_EQ(get().at("/origins/maxPoolSize"), "code");
}

TEST(CpuWaitMeter, CountsTheTimeThatThreadsStandInLineForACpu) {
  const int cpu = sched_getcpu();
  const auto pin = [cpu] {
    cpu_set_t only{};
    CPU_SET(cpu, &only);
    sched_setaffinity(0, sizeof only, &only);
  };
  Registry registry;
  const Pool pool{"crowd", {.max_pool_size = 12}, {.on_thread_start = pin, .registry = &registry}};
  tune::CpuWaitMeter meter;
  EXPECT_EQ(meter.read(pool, pool.stats()), 0);

  for (int i = 0; i < 12; ++i) {
    pool.post([](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
      }
    });
  }
  // Eleven wait while one runs, though the meter reads only some of them.
  EXPECT_TRUE(eventually([&] {
    const Stats stats = pool.stats();
    return meter.read(pool, stats) > 6 * stats.cpu_seconds && stats.cpu_seconds > 0.05;
  }));
  pool.shutdown_now();
}

}  // namespace
}  // namespace dynpool::test
