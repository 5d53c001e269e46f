#include <numeric>

#include "engine/engine.hpp"

namespace dynpool::detail {

Load Engine::load() noexcept {
  // In this order, a task that moves on between the two reads counts as running, not as nothing.
  const std::int64_t finished = queue_.progress().finished.load();
  const std::int64_t popped = queue_.popped();
  return {.threads = threads_ + starting_,
          .running = starting_with_task_ + bypassed_ + popped - finished,
          .ready = queue_.pushed() - popped,
          .held = keys_.held(),
          .finished = finished};
}

std::optional<Stamp> Engine::oldest_queued() noexcept {
  const std::optional<Stamp> ready = queue_.oldest();
  const Job* const held = keys_.oldest_held();
  if (held == nullptr) return ready;
  return std::min(held->ticket.stamp, ready.value_or(held->ticket.stamp));
}

void Engine::meter_fullness(const Load& load, Stamp now) noexcept {
  // A hand-off has no queue to fill: it is full when nothing more can be taken.
  const Room room{load, settings_};
  const bool full = settings_.queue_capacity > 0
                        ? room.slots <= 0
                        : room.total() == 0 && load.threads >= settings_.max_pool_size;
  full_time_.update(queue_.progress(), full ? load.finished + 1 - room.slots : Progress::never,
                    now);
}

Stats Engine::stats() {
  Stats stats;
  stats.time = now();
  if (inherited()) {
    stats.state = PoolState::terminated;
    return stats;
  }

  Lock lock{mutex_};
  const Stamp stamp = time_.stamp();
  const Load current = load();
  meter_fullness(current, stamp);

  // A task that goes to a new thread is not accepted until that is confirmed.
  const std::int64_t running = current.running - starting_with_task_;
  const std::int64_t unfinished = running + current.ready + current.held;
  // What lies beyond the queue's capacity is in the hands of free workers that have yet to wake.
  stats.threads = threads_;
  stats.active = std::min({std::max(running, unfinished - settings_.queue_capacity), threads_,
                           running + current.ready});
  stats.queued = unfinished - stats.active;
  stats.submitted = current.finished + unfinished + tally_.turned_away;
  stats.completed = current.finished - tally_.lost;
  stats.failed = tally_.failed;
  stats.rejected_by_reason = tally_.rejected;
  stats.dropped_by_reason = tally_.dropped;
  stats.rejected = std::reduce(tally_.rejected.begin(), tally_.rejected.end());
  stats.dropped = std::reduce(tally_.dropped.begin(), tally_.dropped.end());

  stats.largest_threads = largest_threads_;
  stats.thread_start_failures = start_failures_;
  stats.blocked_submitters = waiting_room_.size();
  stats.timers = timers_.size();
  stats.missed_ticks = missed_ticks_;
  if (const auto oldest = oldest_queued(); oldest && stats.queued > 0) {
    stats.oldest_queued = Duration{std::max<Stamp>(stamp - *oldest, 0)};
  }
  stats.queue_full_seconds = to_seconds(full_time_.total());
  stats.peaks.active = std::max(allowance_.most_active(stamp), stats.active);
  stats.peaks.queued = std::max(allowance_.most_queued(stamp), stats.queued);
  stats.state = state_;
  stats.settings = settings_;
  stats.settings_version = layers_.version;
  stats.overridden_settings = overridden_;
  lock.unlock();

  ledger_.read(stats, names_, time_);
  return stats;
}

std::vector<WorkerInfo> Engine::workers() {
  return inherited() ? std::vector<WorkerInfo>{} : ledger_.workers(names_, time_);
}

}  // namespace dynpool::detail
