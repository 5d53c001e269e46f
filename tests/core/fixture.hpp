#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <ostream>
#include <vector>

#include "dynpool/clock.hpp"
#include "dynpool/pool.hpp"
#include "dynpool/presets.hpp"
#include "support/eventually.hpp"

namespace dynpool {

inline void PrintTo(Reason reason, std::ostream* out) { *out << to_string(reason); }

namespace test {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

inline constexpr auto nothing = [] {};

constexpr SettingsPatch sizes(int core, int max, int queue, Rejection policy = Rejection::abort) {
  return {
      .core_pool_size = core, .max_pool_size = max, .queue_capacity = queue, .rejection = policy};
}

/// Holds tasks until it is opened, at the latest by its end. Declare it after the pool.
class Gate {
 public:
  Gate() = default;
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() { open(); }

  auto task() {
    return [state = state_] {
      ++state->arrived;
      state->opened.wait();
    };
  }
  /// Posts tasks that wait here, and returns once they all do.
  void occupy(const PoolHandle& pool, int threads, const TaskOptions& options = {}) {
    const int target = arrived() + threads;
    for (int i = 0; i < threads; ++i) pool.post(options, task());
    ASSERT_TRUE(eventually([&] { return arrived() == target; }));
  }
  /// Posts tasks that will wait here.
  void fill(const PoolHandle& pool, int tasks) {
    for (int i = 0; i < tasks; ++i) pool.post(task());
  }

  int arrived() const { return state_->arrived; }
  void open() {
    if (!std::exchange(is_open_, true)) state_->opening.set_value();
  }

 private:
  struct State {
    std::atomic<int> arrived{0};
    std::promise<void> opening;
    std::shared_future<void> opened = opening.get_future();
  };
  std::shared_ptr<State> state_ = std::make_shared<State>();
  bool is_open_ = false;
};

/// A list that any thread may add to.
template <class T>
class Log {
 public:
  void add(T item) {
    const std::scoped_lock lock{mutex_};
    items_.push_back(std::move(item));
  }
  auto adder(const T& item) {
    return [this, item] { add(item); };
  }
  std::vector<T> items() const {
    const std::scoped_lock lock{mutex_};
    return items_;
  }
  bool reaches(std::size_t size) const {
    return eventually([&] { return items().size() >= size; });
  }

 private:
  mutable std::mutex mutex_;
  std::vector<T> items_;
};

inline std::string message_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& exception) {
    return exception.what();
  }
}

/// Options whose error handler adds each message to `errors`.
inline PoolOptions reporting_to(Log<std::string>& errors, std::shared_ptr<Clock> clock = {}) {
  return {.on_error = [&errors](const TaskInfo&,
                                const std::exception_ptr& error) { errors.add(message_of(error)); },
          .clock = std::move(clock)};
}

/// The reason of the `Error` that `action` throws, if it does.
template <class Error, class Action>
std::optional<Reason> reason_thrown(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.reason();
  }
  return std::nullopt;
}

inline std::optional<Reason> rejection_of_post(const PoolHandle& pool,
                                               const TaskOptions& options = {}) {
  return reason_thrown<Rejected>([&] { pool.post(options, nothing); });
}

template <class T>
std::optional<Reason> drop_of(Future<T>& future) {
  return reason_thrown<TaskDropped>([&] { future.get(); });
}

inline bool reaches(const PoolHandle& pool, std::int64_t Stats::* count, std::int64_t value) {
  return eventually([&] { return pool.stats().*count == value; });
}

inline bool comes_to_rest(const PoolHandle& pool) {
  return eventually([&] {
    const Stats stats = pool.stats();
    return stats.queued + stats.active == 0;
  });
}

inline void wait_for_stop(const std::stop_token& stop) {
  ASSERT_TRUE(eventually([&] { return stop.stop_requested(); }));
}

/// Calls a function when it is destroyed, unless it has been moved from.
template <class F>
std::shared_ptr<void> on_destruction(F action) {
  return {nullptr, [action](void* /*unused*/) { action(); }};
}

}  // namespace test
}  // namespace dynpool
