#pragma once

#include <algorithm>
#include <cstdint>

#include "accounting/rolling_max.hpp"
#include "engine/admission.hpp"

namespace dynpool::detail {

/// How many tasks may be queued before the load is counted again. Counting reads what the workers
/// write, which costs a cache miss; the allowance spreads that over many tasks.
///
/// It also records the peaks of the load, exactly at no cost: it runs out whenever the next task
/// could set a record or fill the queue. Guarded by the pool's lock.
class Allowance {
 public:
  bool take(Stamp now, bool needs_slot) noexcept {
    if (left_ <= (needs_slot ? without_slot_ : 0) || now >= expiry_) return false;
    --left_;
    return true;
  }

  /// After anything that could make room smaller: other settings, fewer threads.
  void revoke() noexcept { left_ = 0; }

  /// `load` includes the task that has just been accepted.
  void renew(const Load& load, const Settings& settings, Stamp now) noexcept {
    const Room room{load, settings};
    const std::int64_t waiting = room.backlog + load.held;
    const std::int64_t served = std::min(load.running + load.ready - room.backlog, load.threads);
    most_active_.note(served, now);
    most_queued_.note(waiting, now);

    // A record for the queue may be missed by a sixteenth, or a growing queue would count each
    // task.
    const std::int64_t record = most_queued_.current();
    const std::int64_t to_active_record = most_active_.current() - served;
    const std::int64_t to_record = to_active_record < room.spare_workers
                                       ? to_active_record
                                       : room.spare_workers + record - waiting + record / 16;
    const std::int64_t to_last_place = sure_to_enqueue(load, settings) - 1;
    left_ = std::min(to_record, to_last_place);
    without_slot_ = room.spare_workers;
    expiry_ = most_queued_.current_end();
  }

  std::int64_t most_active(Stamp now) const noexcept { return most_active_.highest(now); }
  std::int64_t most_queued(Stamp now) const noexcept { return most_queued_.highest(now); }

 private:
  std::int64_t left_ = 0;
  /// So much of it may stand for free workers, which a task behind its key cannot use.
  std::int64_t without_slot_ = 0;
  Stamp expiry_ = 0;
  RollingMax most_active_;
  RollingMax most_queued_;
};

}  // namespace dynpool::detail
