#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <latch>
#include <thread>

#include "changes/operations.hpp"
#include "notify/dispatcher.hpp"
#include "served_pool.hpp"
#include "support/free_port.hpp"

namespace dynpool::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Makes every write to a file fail after a few bytes.
class FullDisk {
 public:
  FullDisk() {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit tiny{16, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tiny);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int) = std::signal(SIGXFSZ, SIG_IGN);
  rlimit before_{};
};

class StoredState : public ServedPool {
 protected:
  StoredState() { options.state_file = directory.path() / "state.json"; }

  std::vector<std::string> kept_aside() {
    std::vector<std::string> contents;
    for (const auto& file : std::filesystem::directory_iterator{directory.path()}) {
      if (file.path().filename().string().starts_with("state.json.damaged-")) {
        contents.push_back(read_file(file));
      }
    }
    return contents;
  }

  /// Returns once the child serves on `options.port`.
  pid_t start_in_child() {
    const pid_t child = fork();
    if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      start();
      while (true) pause();
    }
    EXPECT_TRUE(eventually([&] { return try_patch("{}"); }));
    return child;
  }

  bool try_patch(const std::string& body) {
    try {
      return call_api(*options.port, "PATCH", "/api/v1/pools/orders", body).status == 200;
    } catch (const http::ClientError&) {
      return false;
    }
  }

  static void kill_and_reap(pid_t child) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
  }
};

TEST_F(StoredState, OverridesHistoryAndVersionSurviveARestart) {
  start();
  orders->reconfigure({.keep_alive = 5s});
  code.keep_alive = 5s;
  patch(R"({"maxPoolSize": 8, "alerts": {"queueSaturated": {"threshold": 0.5}}})", "?reason=a");
  EXPECT_EQ(patch(R"({"maxPoolSize": 32})", "?for=1h").at("/persisted"), true);
  const json::Json history = get("/history").json();
  const Settings settings = orders->settings();

  start();
  EXPECT_EQ(orders->settings(), settings);
  EXPECT_EQ(get().at("/version"), 4);
  EXPECT_EQ(get("/history").json(), history);
  clock->advance(1h);
  EXPECT_TRUE(max_size_becomes(8));
  rollback(R"({"version": 1})");
  EXPECT_EQ(orders->settings().keep_alive, 1min);
}

TEST_F(StoredState, WhatChangedAcrossARestartEntersTheHistory) {
  start();
  code.queue_capacity = 50;
  start();
  const ApiReply history = get("/history");
  EXPECT_EQ(history.at("/history/0/version"), 2);
  EXPECT_EQ(history.at("/history/0/changes/0/old"), 100);
}

TEST_F(StoredState, OverridesWaitForAPoolThatIsMadeLater) {
  start();
  patch(R"({"maxPoolSize": 32})");
  orders.reset();
  server.emplace(options);
  server.emplace(options);
  orders.emplace("orders", code, pool_options());
  EXPECT_EQ(max_size(), 32);
}

TEST_F(StoredState, AnOverridePastLoweredLimitsIsDroppedAlone) {
  start();
  patch(R"({"maxPoolSize": 32, "queueCapacity": 7})");
  limits.max_threads = 16;
  start();
  EXPECT_EQ(max_size(), 4);
  EXPECT_EQ(orders->settings().queue_capacity, 7);
  EXPECT_THAT(log.text(), HasSubstr("a stored override is dropped: maxPoolSize"));
}

// This text stands for the files that users have. Never change it; add another for a new format.
TEST_F(StoredState, OpensFormat1AndDropsWhatHasExpiredMeanwhile) {
  directory.write("state.json", R"({"format": 1, "sections": {
    "other": {"kept": true},
    "pool/orders": {
      "overrides": [{"settings": {"maxPoolSize": 8, "fromTheFuture": 1}},
                    {"settings": {"maxPoolSize": 32}, "expiresUnixMs": 1700000600000}],
      "history": [{"version": 7, "timeUnixMs": 1700000000000, "origin": "api", "actor": "alice",
                   "reason": "peak", "note": "for 10m", "old": {"maxPoolSize": 8},
                   "settings": {"corePoolSize": 2, "maxPoolSize": 32, "queueCapacity": 100},
                   "overrides": {"maxPoolSize": 32}}]}}})");
  start();
  EXPECT_EQ(max_size(), 8);
  const ApiReply history = get("/history");
  EXPECT_EQ(history.at("/history/0/version"), 8);
  EXPECT_EQ(history.at("/history/1/time"), "2023-11-14T22:13:20.000Z");
  patch(R"({"maxPoolSize": 9})");
  EXPECT_THAT(read_file(options.state_file), HasSubstr(R"("other": {"kept":true})"));
}

TEST_F(StoredState, ASilenceSurvivesARestartUnlessItWasEnded) {
  const auto silences = [&] { return call("GET", "/api/v1/alerts").at("/silences"); };
  start();
  call("POST", "/api/v1/pools/orders/silence?alert=TaskStuck&for=1h&reason=export");
  call("POST", "/api/v1/pools/orders/silence?alert=PoolStalled&for=1h");
  call("DELETE", "/api/v1/pools/orders/silence?alert=PoolStalled");
  EXPECT_THAT(read_file(options.state_file), HasSubstr("TaskStuck"));

  start();
  ASSERT_EQ(silences().size(), 1);
  EXPECT_EQ(silences().at(0).at("reason"), "export");
  clock->advance(1h);
  EXPECT_TRUE(eventually([&] { return silences().empty(); }));
}

// As above, this text stands for the files that users have.
TEST_F(StoredState, OpensTheSilencesOfFormat1) {
  directory.write("state.json", R"({"format": 1, "sections": {"silences": [
    {"pool": "orders", "alert": "TaskStuck", "untilUnixMs": 1700000600000, "reason": "over"},
    {"pool": "orders", "alert": "FromTheFuture", "untilUnixMs": 7000000000000, "reason": ""},
    {"pool": "orders", "alert": "PoolStalled", "untilUnixMs": 7000000000000, "reason": ""}]}})");
  start();
  const json::Json silences = call("GET", "/api/v1/alerts").at("/silences");
  ASSERT_EQ(silences.size(), 1);
  EXPECT_EQ(silences.at(0).at("name"), "PoolStalled");
}

TEST_F(StoredState, OnAFullDiskAChangeIsRefusedUnlessItNeedNotPersist) {
  start();
  patch(R"({"maxPoolSize": 8})");
  std::optional<FullDisk> full{std::in_place};
  const ApiReply refused = patch(R"({"maxPoolSize": 32})");
  const std::int64_t after_refusal = max_size();
  const ApiReply applied = patch(R"({"maxPoolSize": 32})", "?persist=false");
  const std::string while_full = metrics();
  full.reset();

  EXPECT_EQ(refused.status, 507);
  EXPECT_THAT(refused.body, HasSubstr("?persist=false"));
  EXPECT_EQ(after_refusal, 8);
  EXPECT_EQ(applied.at("/persisted"), false);
  EXPECT_EQ(max_size(), 32);
  EXPECT_THAT(while_full, HasSubstr("\ndynpool_state_last_write_successful 0"));
  EXPECT_TRUE(metrics_show("\ndynpool_state_last_write_successful 1"));

  patch(R"({"queueCapacity": 7})");
  start();
  EXPECT_EQ(max_size(), 8);
  EXPECT_EQ(orders->settings().queue_capacity, 7);
}

TEST_F(StoredState, AFullDiskDoesNotHoldUpAnExpiry) {
  start();
  patch(R"({"maxPoolSize": 32})", "?for=1m");
  std::optional<FullDisk> full{std::in_place};
  clock->advance(1min);
  const bool expired = max_size_becomes(4);
  full.reset();
  EXPECT_TRUE(expired);
}

TEST_F(StoredState, ADiskThatHangsHoldsUpNoChangeThatCanDoWithoutIt) {
  const auto mended = std::make_shared<std::latch>(1);
  const auto hang = [mended](const std::filesystem::path& path, std::string_view content) {
    mended->wait();
    config::replace_file(path, content);
  };
  changes::StateFile state{options.state_file, {hang, 500ms}};
  notify::Dispatcher dispatcher{"checkout", "a"};
  changes::Ledger ledger{state, dispatcher, *clock};
  changes::Operations operations{ledger, *clock, {}};
  orders.emplace("orders", code, pool_options());
  ledger.adopt(*orders, [] {});
  const auto resize = [&](std::int64_t size, const changes::Terms& terms) {
    operations.change(*orders, {{find_setting("maxPoolSize"), size}}, terms);
  };

  EXPECT_THROW(resize(32, {}), changes::NotStored);
  resize(8, {.lifetime = 1min, .persist = false});
  ledger.save();
  EXPECT_EQ(max_size(), 8);
  clock->advance(1min);
  operations.tick();
  EXPECT_EQ(max_size(), 4);

  mended->count_down();
  EXPECT_TRUE(eventually([&] {
    ledger.save();
    return state.healthy();
  }));
  EXPECT_THAT(read_file(options.state_file), HasSubstr(R"("overrides":[])"));
}

TEST_F(StoredState, ADamagedFileIsKeptAsideAndReported) {
  for (const std::string damaged :
       {"", R"({"format": 1, "sections": {"pool/or)", R"({"format": 2, "sections": {}})",
        R"({"format": 1, "sections": {"pool/orders": {"overrides": 3}}})"}) {
    stop();
    directory.write("state.json", damaged);
    start();
    EXPECT_THAT(metrics(), HasSubstr("\ndynpool_state_damaged 1"));
    EXPECT_EQ(patch(R"({"maxPoolSize": 8})").at("/persisted"), true);
    EXPECT_THAT(kept_aside(), testing::Contains(damaged));
  }
  EXPECT_THAT(log.text(), HasSubstr("state.json is damaged: line 1"));
  start();
  EXPECT_THAT(metrics(), HasSubstr("\ndynpool_state_damaged 0"));
}

TEST_F(StoredState, AMissingDirectoryIsAnErrorAtStart) {
  options.state_file = directory.path() / "absent" / "state.json";
  EXPECT_THAT([&] { start(); }, ThrowsMessage<std::runtime_error>(HasSubstr("does not exist")));
}

TEST_F(StoredState, TwoProcessesCannotShareOneFile) {
  options.port = free_port();
  const pid_t child = start_in_child();
  options.port = 0;
  EXPECT_THAT([&] { start(); }, ThrowsMessage<std::runtime_error>(HasSubstr("another process")));
  kill_and_reap(child);
}

TEST_F(StoredState, NoAcknowledgedChangeIsLostToKill9) {
  options.port = free_port();
  std::atomic<int> acknowledged = 1000;
  for (int round = 1; round <= 8; ++round) {
    const pid_t child = start_in_child();
    const int enough = acknowledged + round;
    std::jthread writer{[&] {
      while (try_patch(R"({"queueCapacity": )" + std::to_string(acknowledged + 1) + "}")) {
        ++acknowledged;
      }
    }};
    EXPECT_TRUE(eventually([&] { return acknowledged >= enough; }));
    kill_and_reap(child);
    writer.join();

    start();
    const std::int64_t stored = orders->settings().queue_capacity;
    EXPECT_THAT(stored - acknowledged, testing::AnyOf(0, 1)) << "one may have been under way";
    EXPECT_EQ(get("/history").at("/history/0/changes/0/new"), stored);
    stop();
  }
  EXPECT_THAT(kept_aside(), testing::IsEmpty());
}

}  // namespace
}  // namespace dynpool::test
