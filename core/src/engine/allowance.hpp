#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "accounting/rolling_max.hpp"
#include "engine/admission.hpp"
#include "queue/ready_queue.hpp"

namespace dynpool::detail {

/// What the last count of the load says of the next tasks, so that most need no count of their own.
/// It reads what the workers write, which costs a cache miss, only when it has to.
///
/// It also records the peaks of the load, at no cost: it runs out whenever the next task could set
/// a record or fill the queue. Guarded by the pool's lock.
class Allowance {
 public:
  /// Whether one more task is sure to be queued, after which `held` would wait behind their keys.
  bool take(const ReadyQueue& queue, std::int64_t held, Stamp now) noexcept {
    if (now >= expiry_) return false;
    if (!bounds_.contain(accepted_ + 1 - finished_, held)) {
      finished_ = queue.progress().finished.load();
      if (!bounds_.contain(accepted_ + 1 - finished_, held)) return false;
    }
    ++accepted_;
    return true;
  }

  /// `load` includes the task that has just been accepted.
  void renew(const Load& load, const Settings& settings, Stamp now) noexcept {
    const Room room{load, settings};
    most_active_.note(std::min(load.running + load.ready - room.backlog, load.threads), now);
    most_queued_.note(room.backlog + load.held, now);

    finished_ = load.finished;
    accepted_ = load.finished + load.running + load.ready + load.held;
    bounds_ = sure_to_queue(load.threads, settings);
    if (most_active_.current() < bounds_.workers) {
      bounds_.runnable = std::min(bounds_.runnable, most_active_.current());
    }
    // A record for the queue may be missed by a sixteenth, or a growing queue would count each
    // task.
    bounds_.waiting = std::min(bounds_.waiting, most_queued_.current() * 17 / 16);
    expiry_ = most_queued_.current_end();
  }

  /// Notes that `load` had no room for any task.
  void deny(const ReadyQueue& queue, const Load& load) noexcept {
    const std::int64_t popped = queue.pushed() - load.ready;
    denied_at_ = popped + load.finished;
  }
  /// Whether that still holds: since then no task has left the queue, and none has finished. Once
  /// it does not, it is forgotten, and asking is free again.
  bool is_denied(const ReadyQueue& queue) noexcept {
    if (denied_at_ == not_denied) return false;
    if (queue.popped() + queue.progress().finished.load() == denied_at_) return true;
    denied_at_ = not_denied;
    return false;
  }

  /// After anything else that changes the room: other settings, other threads, a shutdown.
  void revoke() noexcept {
    expiry_ = std::numeric_limits<Stamp>::min();
    denied_at_ = not_denied;
  }

  std::int64_t most_active(Stamp now) const noexcept { return most_active_.highest(now); }
  std::int64_t most_queued(Stamp now) const noexcept { return most_queued_.highest(now); }

 private:
  static constexpr std::int64_t not_denied = -1;

  std::int64_t denied_at_ = not_denied;
  Stamp expiry_ = std::numeric_limits<Stamp>::min();
  /// Totals over the pool's life. The second may be old, and so too low.
  std::int64_t accepted_ = 0;
  std::int64_t finished_ = 0;
  Bounds bounds_;
  RollingMax most_active_;
  RollingMax most_queued_;
};

}  // namespace dynpool::detail
