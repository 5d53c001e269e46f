#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "core/fixture.hpp"
#include "dynpool/registry.hpp"
#include "support/temp_dir.hpp"

namespace dynpool::test {
namespace {

TEST(LifeCycle, ShutdownReturnsAtOnceDrainsAndOnlyAdvances) {
  Pool pool{"pool", presets::single()};
  Gate gate;
  gate.occupy(pool, 1);
  Future<int> queued = pool.submit([] { return 1; });
  EXPECT_FALSE(pool.await_termination(1ms));
  EXPECT_EQ(pool.stats().state, PoolState::running);

  pool.shutdown();
  EXPECT_EQ(pool.stats().state, PoolState::draining);
  EXPECT_FALSE(pool.await_termination(1ms));
  gate.open();
  ASSERT_TRUE(pool.await_termination(std::chrono::hours::max()));
  EXPECT_EQ(queued.get(), 1);

  pool.shutdown();
  pool.shutdown_now();
  const Stats stats = pool.stats();
  EXPECT_EQ(stats.state, PoolState::terminated);
  EXPECT_EQ(stats.threads + stats.active + stats.queued, 0);
  EXPECT_EQ(pool.prestart(), 0);
}

TEST(LifeCycle, ShutdownNowDropsTheQueueAndSignalsRunningTasks) {
  Pool pool{"pool", presets::single()};
  Future<void> running = pool.submit(wait_for_stop);
  Future<void> queued = pool.submit({.key = 1}, nothing);
  Future<void> held = pool.submit({.key = 1}, nothing);
  EXPECT_EQ(pool.shutdown_now(), 2);
  running.get();
  EXPECT_EQ(drop_of(queued), Reason::shutdown);
  EXPECT_EQ(drop_of(held), Reason::shutdown);
  EXPECT_EQ(pool.stats().dropped_for(Reason::shutdown), 2);
}

TEST(LifeCycle, AWorkerThatIsFreedDuringShutdownNowRunsNoQueuedTask) {
  Pool pool{"pool", presets::single()};
  Gate gate;
  gate.occupy(pool, 1);
  pool.post([frees_the_worker = on_destruction([&] {
               gate.open();
               EXPECT_TRUE(comes_to_rest(pool));
             })] {});
  Future<void> behind = pool.submit(nothing);
  pool.shutdown_now();
  EXPECT_EQ(drop_of(behind), Reason::shutdown);
}

TEST(LifeCycle, ASubmissionThatRacesShutdownIsAcceptedOrRejected) {
  for (int round = 0; round < 200; ++round) {
    std::atomic<int> accepted = 0;
    const auto ran = std::make_shared<std::atomic<int>>();
    Pool pool{"pool", sizes(round % 3, 3, 1000)};
    const auto submit = [&] {
      for (int i = 0; i < 30; ++i) accepted += pool.try_post([ran] { ++*ran; }) ? 1 : 0;
    };
    {
      const std::jthread first{submit};
      const std::jthread second{submit};
      if (round % 2 == 0) std::this_thread::yield();
      pool.shutdown();
    }
    ASSERT_TRUE(pool.await_termination(patience));
    ASSERT_EQ(*ran, accepted);
    ASSERT_EQ(pool.stats().rejected, 60 - accepted);
  }
}

TEST(LifeCycle, TheDestructorDrainsAndJoins) {
  std::atomic<int> threads_ended = 0;
  {
    Pool pool{"pool", presets::fixed(4), {.on_thread_start = [&] {
                thread_local const auto at_exit = on_destruction([&] { ++threads_ended; });
              }}};
    for (int i = 0; i < 100; ++i) pool.post(nothing);
  }
  EXPECT_EQ(threads_ended, 4);
}

TEST(LifeCycle, APoolDestroyedByItsOwnWorkerStillDrains) {
  auto pool = std::make_unique<Pool>("pool", presets::single());
  const PoolHandle handle = *pool;
  Gate gate;
  gate.occupy(handle, 1);
  handle.post([owned = std::move(pool)] {});
  Future<int> behind = handle.submit([] { return 1; });
  gate.open();
  EXPECT_EQ(behind.get(), 1);
  EXPECT_TRUE(handle.await_termination(patience));
  EXPECT_EQ(Registry::global().find("pool"), std::nullopt);
}

TEST(LifeCycle, APoolMayBeDestroyedByTheTaskThatIsStillBeingPosted) {
  for (int round = 0; round < 100; ++round) {
    std::atomic<bool> destroyed = false;
    auto* const pool = new Pool{"pool", presets::single()};
    if (round % 2 == 0) pool->prestart();
    pool->post([pool, &destroyed] {
      delete pool;
      destroyed = true;
    });
    ASSERT_TRUE(eventually([&] { return destroyed.load(); }));
  }
}

TEST(GoodGuest, InAForkedChildAnInheritedPoolRejectsAndItsDestructorReturns) {
  auto pool = std::make_unique<Pool>("pool", presets::single());
  Gate gate;
  gate.occupy(*pool, 1);
  const pid_t child = fork();
  if (child == 0) {
    const bool rejects = rejection_of_post(*pool) == Reason::shutdown && !pool->try_post(nothing);
    pool.reset();
    const Pool same_name{"pool"};
    _exit(rejects && Registry::global().pools().size() == 1 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

/// The value of one line of /proc/self/task/<thread>/status, for the threads of that name.
std::vector<std::string> thread_status(std::string_view name, const std::string& key) {
  std::vector<std::string> values;
  for (const auto& task : std::filesystem::directory_iterator{"/proc/self/task"}) {
    const std::string status = read_file(task.path() / "status");
    if (!status.starts_with("Name:\t" + std::string{name} + "\n")) continue;
    const std::size_t start = status.find(key + ":\t") + key.size() + 2;
    values.push_back(status.substr(start, status.find('\n', start) - start));
  }
  return values;
}

bool blocks(const std::string& mask, int signal) {
  return (std::stoull(mask, nullptr, 16) >> (signal - 1) & 1) != 0;
}

TEST(GoodGuest, WorkersBearThePoolsNameAndTheMaskOfWhoeverStartedTheFirst) {
  Pool pool{"a-name-that-is-too-long", presets::fixed(3)};
  Gate gate;
  std::jthread{[&] {
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, SIGUSR1);
    pthread_sigmask(SIG_SETMASK, &mask, nullptr);
    gate.occupy(pool, 1);
  }}.join();
  gate.occupy(pool, 1);
  pool.schedule_after(0s, gate.task());  // the timer thread starts this one
  ASSERT_TRUE(eventually([&] { return gate.arrived() == 3; }));

  const auto masks = thread_status("a-name-that-is-", "SigBlk");
  ASSERT_EQ(masks.size(), 3U);
  for (const std::string& mask : masks) {
    EXPECT_TRUE(blocks(mask, SIGUSR1));
    EXPECT_FALSE(blocks(mask, SIGTERM));
  }
  // All signals are blocked while it starts a thread, which it has done once it fires another
  // timer.
  pool.schedule_after(0s, nothing);
  ASSERT_TRUE(reaches(pool, &Stats::queued, 1));
  const std::string timer_mask = thread_status("dynpool-timer", "SigBlk").at(0);
  EXPECT_TRUE(blocks(timer_mask, SIGTERM));
  EXPECT_FALSE(blocks(timer_mask, SIGSEGV));
}

TEST(Registry, FindsPoolsByNameAndRefusesBadOrTakenNames) {
  Registry registry;
  const Pool second{"b", {}, {.registry = &registry}};
  const Pool first{"a.B_1-x", {}, {.registry = &registry}};
  EXPECT_EQ(registry.find("b"), second);
  EXPECT_EQ(Registry::global().find("b"), std::nullopt);
  EXPECT_EQ(registry.pools(), (std::vector<PoolHandle>{first, second}));
  for (const std::string& name : {std::string{"b"}, {""}, {"a b"}, {"é"}, std::string(65, 'x')}) {
    EXPECT_THROW((Pool{name, {}, {.registry = &registry}}), std::invalid_argument) << name;
  }
  EXPECT_EQ(registry.find("b"), second);
}

// That would leave a Pool with nothing to shut down.
static_assert(!std::is_constructible_v<PoolHandle, Pool&&>);
static_assert(!std::is_assignable_v<PoolHandle&, Pool&&>);

TEST(Registry, PoolHandleAndRegistryMayEndInAnyOrder) {
  auto registry = std::make_unique<Registry>();
  auto pool =
      std::make_unique<Pool>("pool", SettingsPatch{}, PoolOptions{.registry = registry.get()});
  const PoolHandle handle = registry->find("pool").value();
  const Registry::Subscription subscription = registry->subscribe({});
  registry.reset();
  handle.post(nothing);
  pool.reset();
  EXPECT_EQ(handle.stats().completed, 1);
  EXPECT_EQ(rejection_of_post(handle), Reason::shutdown);
}

TEST(Registry, AnObserverHearsEachPoolsEventsInOrderAndMayChangeIt) {
  Log<std::string> log;
  Registry registry;
  const Pool early{"early", {}, {.registry = &registry}};
  Registry::Subscription subscription = registry.subscribe(
      {.on_added =
           [&](const PoolHandle& pool) {
             log.add("+" + pool.name());
             pool.write_layer({.layer = Layer::file, .patch = {.queue_capacity = 7}, .actor = "f"});
           },
       .on_changed = [&](const PoolHandle&,
                         const SettingsChange& change) { log.add(change.write.actor); },
       .on_removed = [&](const PoolHandle& pool) { log.add("-" + pool.name()); }});
  EXPECT_EQ((Pool{"late", {}, {.registry = &registry}}.settings().queue_capacity), 7);
  subscription.reset();
  early.reconfigure({.keep_alive = 1s});
  EXPECT_THAT(log.items(), ElementsAre("+early", "f", "+late", "f", "-late"));
}

}  // namespace
}  // namespace dynpool::test
