#pragma once

#include <memory>
#include <utility>

#include "dynpool/detail/task.hpp"
#include "dynpool/errors.hpp"

namespace dynpool {

/// A task that a pool refused, in the hands of PoolOptions::on_rejected. Call it, keep it, or post
/// it to another pool. If it is destroyed uncalled, its future throws TaskDropped.
class RejectedTask {
 public:
  RejectedTask(std::shared_ptr<detail::Engine> engine, detail::Task task, Reason reason)
      : engine_{std::move(engine)}, task_{std::move(task)}, reason_{reason} {}
  RejectedTask(RejectedTask&&) noexcept = default;
  RejectedTask& operator=(RejectedTask&& other) noexcept;
  ~RejectedTask();

  /// Runs the task here, the first time. What it throws goes to its future or the error handler.
  void operator()() noexcept;

 private:
  std::shared_ptr<detail::Engine> engine_;
  detail::Task task_;
  Reason reason_;
};

}  // namespace dynpool
