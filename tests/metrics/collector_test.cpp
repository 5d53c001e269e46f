#include "dynpool/collector.hpp"

#include <gmock/gmock.h>
#include <prometheus/text_serializer.h>

#include <latch>
#include <map>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "dynpool/clock.hpp"
#include "support/child_process.hpp"

namespace dynpool {
namespace {

using namespace std::chrono_literals;

class Scrape : public testing::Test {
 protected:
  using Values = std::map<std::string, double>;

  PoolOptions options() { return {.clock = clock, .registry = &registry}; }

  std::string page() const { return prometheus::TextSerializer{}.Serialize(collector.Collect()); }

  /// Every series of the page by its name and labels. Fails the test if one is there twice.
  Values values() const {
    Values found;
    std::istringstream lines{page()};
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with('#')) continue;
      const auto gap = line.rfind(' ');
      EXPECT_TRUE(found.emplace(line.substr(0, gap), std::stod(line.substr(gap))).second) << line;
    }
    return found;
  }

  void expect_promtool_approves() const {
    const auto promtool = test::run({"promtool", "check", "metrics"}, {.input = page()});
    EXPECT_EQ(promtool.status, 0) << promtool.out << promtool.err;
  }

  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
  Registry registry;
  Collector collector{registry};
};

TEST_F(Scrape, HasEveryCounterAtZeroFromTheStart) {
  const Pool pool{"p", {}, options()};
  const Values found = values();
  for (const std::string name : {"tasks_submitted", "tasks_completed", "tasks_failed",
                                 "busy_seconds", "cpu_seconds", "queue_full_seconds"}) {
    EXPECT_EQ(found.at("dynpool_" + name + R"(_total{pool="p"})"), 0);
  }
  for (const std::string why : {"saturated", "caller_runs", "evicted", "shutdown", "no_thread"}) {
    EXPECT_EQ(found.at(R"(dynpool_tasks_rejected_total{pool="p",reason=")" + why + "\"}"), 0);
  }
  for (const std::string why : {"cancelled", "expired", "shutdown"}) {
    EXPECT_EQ(found.at(R"(dynpool_tasks_dropped_total{pool="p",reason=")" + why + "\"}"), 0);
  }
}

TEST_F(Scrape, ShowsAFullPoolAndAfterwardsItsPeaks) {
  std::latch started{1};
  std::latch release{1};
  const Pool pool{"p", {.core_pool_size = 1, .max_pool_size = 1, .queue_capacity = 2}, options()};
  pool.post([&] {
    started.count_down();
    release.wait();
  });
  started.wait();
  pool.post([] {});
  auto last = pool.submit([] {});
  EXPECT_FALSE(pool.try_post([] {}));
  clock->advance(3s);
  const Values full = values();
  release.count_down();
  last.get();

  EXPECT_THAT(
      full, testing::IsSupersetOf(
                Values{{R"(dynpool_pool_info{pool="p",growth="queue_first",rejection="abort"})", 1},
                       {R"(dynpool_threads{pool="p"})", 1},
                       {R"(dynpool_active_threads{pool="p"})", 1},
                       {R"(dynpool_largest_threads{pool="p"})", 1},
                       {R"(dynpool_queued_tasks{pool="p"})", 2},
                       {R"(dynpool_queue_capacity{pool="p"})", 2},
                       {R"(dynpool_queue_oldest_age_seconds{pool="p"})", 3},
                       {R"(dynpool_active_oldest_age_seconds{pool="p"})", 3},
                       {R"(dynpool_busy_seconds_total{pool="p"})", 3},
                       {R"(dynpool_tasks_submitted_total{pool="p"})", 4},
                       {R"(dynpool_tasks_rejected_total{pool="p",reason="saturated"})", 1}}));
  EXPECT_THAT(values(), testing::IsSupersetOf(
                            Values{{R"(dynpool_queued_tasks{pool="p"})", 0},
                                   {R"(dynpool_peak_queued_tasks{pool="p"})", 2},
                                   {R"(dynpool_peak_active_threads{pool="p"})", 1},
                                   {R"(dynpool_peak_task_wait_seconds{pool="p"})", 3},
                                   {R"(dynpool_peak_task_run_seconds{pool="p"})", 3},
                                   {R"(dynpool_task_run_seconds_bucket{pool="p",le="2.5"})", 2},
                                   {R"(dynpool_task_run_seconds_bucket{pool="p",le="5"})", 3},
                                   {R"(dynpool_task_run_seconds_bucket{pool="p",le="+Inf"})", 3},
                                   {R"(dynpool_task_wait_seconds_sum{pool="p"})", 6}}));
}

TEST_F(Scrape, FollowsAResize) {
  const Pool pool{"p", {.core_pool_size = 1, .max_pool_size = 2}, options()};
  pool.reconfigure({.core_pool_size = 3, .max_pool_size = 8});
  EXPECT_THAT(values(),
              testing::IsSupersetOf(Values{{R"(dynpool_core_threads{pool="p"})", 3},
                                           {R"(dynpool_max_threads{pool="p"})", 8},
                                           {R"(dynpool_settings_version{pool="p"})", 2}}));
}

TEST_F(Scrape, ChangesNothing) {
  const Pool pool{"p", {}, options()};
  pool.submit({.name = "task"}, [&] { clock->advance(1s); }).get();
  pool.shutdown();
  ASSERT_TRUE(pool.await_termination(1h));
  const std::string first = page();
  EXPECT_EQ(page(), first);
}

TEST_F(Scrape, KeepsNamedTasksApartUpToTheCap) {
  const Pool pool{"p", {}, options()};
  auto failing = pool.submit({.name = "bad"}, [] { throw std::runtime_error{"no"}; });
  EXPECT_THROW(failing.get(), std::runtime_error);
  for (int i = 0; i < 100; ++i) pool.submit({.name = "user-" + std::to_string(i)}, [] {}).get();

  const Values found = values();
  EXPECT_EQ(found.at(R"(dynpool_named_task_failures_total{pool="p",task="bad"})"), 1);
  EXPECT_EQ(found.at(R"(dynpool_named_task_wait_seconds_count{pool="p",task="user-0"})"), 1);
  EXPECT_EQ(found.at(R"x(dynpool_named_task_run_seconds_count{pool="p",task="(other)"})x"),
            101 - max_task_names);
}

TEST_F(Scrape, IsValidWithSeveralPoolsAndAnyBytesInANameAndHasNoSeriesTwice) {
  using namespace std::string_literals;
  const Pool first{"a", {}, options()};
  const Pool second{"b.2", {}, options()};
  const std::string long_name(99, 'x');
  for (const std::string& name :
       {R"(quote"back\slash)"s, "line\nbreak\r"s, "nul\0byte"s, "\xff"s, "\xfe"s, "\xed\xa0\x80"s,
        "\xc0\x80"s, "\xf4\x90\x80\x80"s, "订单"s, "(other)"s, long_name + "é", long_name + "ü"}) {
    first.submit({.name = name}, [] {}).get();
  }
  for (int i = 0; i < 40; ++i) first.submit({.name = std::to_string(i)}, [] {}).get();
  expect_promtool_approves();
  EXPECT_EQ(values().at(R"(dynpool_named_task_run_seconds_count{pool="a",task="订单"})"), 1);
}

TEST_F(Scrape, IsEmptyWithNoPool) { EXPECT_EQ(page(), ""); }

TEST_F(Scrape, SurvivesPoolsThatAreDestroyedMeanwhile) {
  const Pool lasting{"lasting", {}, options()};
  std::atomic<bool> done = false;
  const std::jthread churn{[&] {
    for (int round = 0; round < 200; ++round) {
      const Pool brief{"brief", {}, options()};
      brief.post({.name = "task"}, [] {});
    }
    done = true;
  }};
  while (!done) EXPECT_EQ(values().at(R"(dynpool_threads{pool="lasting"})"), 0);
}

}  // namespace
}  // namespace dynpool
