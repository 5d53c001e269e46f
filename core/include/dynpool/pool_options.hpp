#pragma once

#include <any>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <string_view>
#include <thread>

#include "dynpool/errors.hpp"
#include "dynpool/settings.hpp"

namespace dynpool {

class Clock;
class RejectedTask;
class Registry;

/// What hooks and the error handler are told of a task.
struct TaskInfo {
  std::string_view pool;
  /// Empty if the task has no name.
  std::string_view name;
};

/// Carries a thread-local of your own, such as a trace span, from submitter to task.
struct ContextHook {
  /// Returns the calling thread's value.
  std::function<std::any()> capture{};
  /// Makes a captured value the calling thread's: the submitter's before a task, and the thread's
  /// own again after it.
  std::function<void(const std::any&)> install{};
};

/// What is fixed when a pool is made. The functions are called from many threads at once, never
/// under a lock of the pool. What a hook throws goes to `on_error`.
struct PoolOptions {
  /// The handler for Rejection::custom. It runs on the submitter, and what it throws goes there.
  std::function<void(RejectedTask, Reason)> on_rejected{};
  /// Gets each exception that no future will show. By default it is written to stderr.
  std::function<void(const TaskInfo&, std::exception_ptr)> on_error{};

  std::function<void()> on_thread_start{};
  std::function<void()> on_thread_stop{};
  std::function<void(const TaskInfo&)> before_task{};
  /// The exception is null if the task returned.
  std::function<void(const TaskInfo&, std::exception_ptr)> after_task{};
  ContextHook context{};

  /// Returns a thread that runs the given function, or throws. Replaces the pool's own way to
  /// start workers, and with it `stack_size`.
  std::function<std::thread(std::function<void()>)> thread_factory{};
  /// In bytes. Zero: the system's default.
  std::size_t stack_size = 0;

  /// Null: std::chrono::steady_clock.
  std::shared_ptr<Clock> clock{};
  /// Null: Registry::global().
  Registry* registry = nullptr;
  Limits limits{};
};

}  // namespace dynpool
