#include "scenarios.hpp"

#include <time.h>

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>

namespace demo {
namespace {

using namespace std::chrono_literals;
using dynpool::Duration;

/// Stands for a call to another service.
void wait_for_reply(Duration length, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any{}.wait_for(lock, stop, length, [] { return false; });
}

Duration cpu_time() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return std::chrono::seconds{now.tv_sec} + Duration{now.tv_nsec};
}

/// Serves four queries at a time. The rest wait their turn.
class Database {
 public:
  void query(const std::stop_token& stop) {
    std::unique_lock lock{mutex_};
    const int ticket = issued_++;
    if (!turn_.wait(lock, stop, [&] { return ticket < answered_ + 4; })) return;
    lock.unlock();
    wait_for_reply(100ms, stop);
    lock.lock();
    ++answered_;
    turn_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any turn_;
  int issued_ = 0;
  int answered_ = 0;
};

auto per_second(double rate) {
  return [rate](Duration) { return rate; };
}

auto call(Duration length) {
  return [length](Duration, const std::stop_token& stop) { wait_for_reply(length, stop); };
}

auto compute(Duration length) {
  return [length](Duration, const std::stop_token& stop) {
    const Duration end = cpu_time() + length;
    while (cpu_time() < end && !stop.stop_requested()) {
    }
  };
}

dynpool::SettingsPatch sizes(int core, int max, int queue) {
  return {.core_pool_size = core, .max_pool_size = max, .queue_capacity = queue};
}

}  // namespace

std::vector<Scenario> scenarios() {
  const int cpus = dynpool::usable_cpus();
  return {
      {"too_few_threads",
       "The pool \"orders\" has work for 8 threads and may start 4, so its queue fills and orders "
       "are rejected.",
       sizes(2, 4, 50), per_second(40), call(200ms), R"({"corePoolSize":16,"maxPoolSize":32})"},
      {"queue_hides_max",
       "The pool \"orders\" may start 32 threads, but stays at 4 while orders age in its long "
       "queue.",
       sizes(4, 32, 10'000), per_second(40), call(200ms)},
      {"queue_too_short",
       "The pool \"orders\" is mostly idle, but every two seconds a burst overflows its queue.",
       sizes(8, 8, 4), [](Duration time) { return time % 2s < 100ms ? 300 : 5; }, call(100ms)},
      {"cpu_bound", "The pool \"orders\" has more to compute than the CPUs can do.",
       sizes(2 * cpus, 2 * cpus, 50), per_second(75.0 * cpus), compute(20ms)},
      {"slow_dependency",
       "After five seconds, the pool \"orders\" sends its database twice what that can answer.",
       sizes(16, 16, 50), [](Duration time) { return time < 5s ? 20 : 80; },
       [database = std::make_shared<Database>()](Duration, const std::stop_token& stop) {
         database->query(stop);
       }},
      {"stuck", "After three seconds, the service that the pool \"orders\" calls stops answering.",
       sizes(4, 4, 50), per_second(20),
       [](Duration time, const std::stop_token& stop) {
         wait_for_reply(time < 3s ? Duration{100ms} : Duration{24h}, stop);
       }},
      {"oversized",
       "The pool \"orders\" keeps 64 threads for the work of 2, which shows after half a minute.",
       sizes(64, 64, 50), per_second(20), call(100ms)},
      {"healthy", "The pool \"orders\" has 12 threads for the work of 8.", sizes(12, 12, 50),
       per_second(40), call(200ms)},
      {"not_enough_data", "The pool \"orders\" gets one order in two minutes.", sizes(2, 4, 50),
       per_second(1.0 / 120), call(200ms)},
  };
}

Scenario emails() { return {"healthy", "", sizes(2, 4, 100), per_second(5), call(50ms)}; }

}  // namespace demo
