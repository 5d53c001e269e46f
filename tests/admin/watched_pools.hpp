#pragma once

#include <gtest/gtest.h>

#include <future>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "dynpool/clock.hpp"
#include "support/eventually.hpp"
#include "watch/watcher.hpp"

namespace dynpool::test {

/// Real pools on a manual clock, under a Watcher whose notices are kept.
class WatchedPools : public testing::Test, private notify::Notifier {
 protected:
  using Said = std::vector<std::string>;
  /// As often as a Controller ticks.
  static constexpr Duration tick = std::chrono::milliseconds{100};

  void TearDown() override { release(); }

  /// Lives until the test ends, or until `pools` lets go of it.
  Pool& make_pool(const std::string& name, const SettingsPatch& settings) {
    return *pools.emplace_back(
        std::make_unique<Pool>(name, settings, PoolOptions{.clock = clock, .registry = &registry}));
  }

  /// Keeps `count` more threads busy until release().
  void wedge(const Pool& pool, int count, const TaskOptions& options = {}) {
    const std::int64_t wanted = busy_workers(pool) + count;
    for (int i = 0; i < count; ++i) pool.post(options, [gate = released_] { gate.wait(); });
    ASSERT_TRUE(eventually([&] { return busy_workers(pool) == wanted; }));
  }

  void release() { gate_ = {}; }

  static void offer(const Pool& pool, int tasks) {
    for (int i = 0; i < tasks; ++i) std::ignore = pool.try_post([] {});
  }

  /// Lets `length` go by. Returns what was said since the last call: "orders TaskStuck firing".
  Said pass(Duration length) {
    for (Duration passed{}; passed < length; passed += tick) {
      clock->advance(tick);
      watcher->tick(clock->now());
    }
    return heard();
  }

  Said heard() { return std::exchange(said_, {}); }

  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
  Registry registry;
  Notice latest;

 private:
  static std::int64_t busy_workers(const Pool& pool) {
    return std::ranges::count(pool.workers(), true, &WorkerInfo::active);
  }

  void notify(Notice notice) override {
    EXPECT_EQ(std::this_thread::get_id(), ticking_thread_);
    said_.push_back(notice.pool + " " + notice.name + " " + std::string{to_string(notice.kind)});
    latest = std::move(notice);
  }

  std::thread::id ticking_thread_ = std::this_thread::get_id();
  Said said_;
  changes::StateFile no_state_{""};
  /// A promise that is destroyed wakes those who wait for it.
  std::promise<void> gate_;
  std::shared_future<void> released_ = gate_.get_future();

 protected:
  std::vector<std::unique_ptr<Pool>> pools;
  std::optional<watch::Watcher> watcher{std::in_place, registry,
                                        static_cast<notify::Notifier&>(*this), no_state_};
};

}  // namespace dynpool::test
