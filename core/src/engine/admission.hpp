#pragma once

#include <algorithm>
#include <cstdint>

#include "dynpool/errors.hpp"
#include "dynpool/settings.hpp"

// Who gets in, as pure functions of counts. They know nothing of order, and nothing of who happens
// to be parked: a worker is free from the moment that its task is counted as finished.

namespace dynpool::detail {

struct Load {
  /// Including those that are being started.
  std::int64_t threads = 0;
  std::int64_t running = 0;
  /// Queued, for any worker to take.
  std::int64_t ready = 0;
  /// Queued behind a key.
  std::int64_t held = 0;
  /// Over the pool's life.
  std::int64_t finished = 0;
};

/// Cut to what no load can reach, so that the largest can be added to.
constexpr std::int64_t capacity_of(const Settings& settings) {
  return std::min(settings.queue_capacity, std::int64_t{1} << 60);
}

/// How a Load fits the settings.
struct Room {
  constexpr Room(const Load& load, const Settings& settings)
      : free_workers{std::max<std::int64_t>(
            std::min(load.threads, settings.max_pool_size) - load.running, 0)},
        spare_workers{std::max<std::int64_t>(free_workers - load.ready, 0)},
        backlog{std::max<std::int64_t>(load.ready - free_workers, 0)},
        slots{capacity_of(settings) - backlog - load.held} {}

  /// For how many more tasks there is room without a new thread.
  constexpr std::int64_t total() const { return spare_workers + std::max<std::int64_t>(slots, 0); }

  std::int64_t free_workers;
  /// Free workers that no ready task is waiting for.
  std::int64_t spare_workers;
  /// Ready tasks that no free worker is about to take. Only these, and held ones, need a slot.
  std::int64_t backlog;
  /// Negative after a shrink.
  std::int64_t slots;
};

enum class Verdict : std::uint8_t { start_thread, enqueue, hold, refuse };

/// What is known of a task when it is judged.
struct Applicant {
  bool behind_key = false;
  /// A thread could not be started for it.
  bool start_failed = false;
};

constexpr Verdict decide(const Load& load, const Settings& settings, Applicant task) {
  const Room room{load, settings};
  const bool can_queue = room.slots > 0 && load.threads > 0;
  if (task.behind_key) return can_queue ? Verdict::hold : Verdict::refuse;

  const bool can_start = !task.start_failed && load.threads < settings.max_pool_size;
  if (can_start && load.threads < settings.core_pool_size) return Verdict::start_thread;
  if (room.spare_workers > 0) return Verdict::enqueue;
  if (can_start && (settings.growth == Growth::threads_first || !can_queue)) {
    return Verdict::start_thread;
  }
  return can_queue ? Verdict::enqueue : Verdict::refuse;
}

/// Limits on a load that can be checked without knowing which tasks have started.
struct Bounds {
  constexpr bool contain(std::int64_t unfinished, std::int64_t held) const {
    return unfinished - held <= runnable && std::max(unfinished - workers, held) <= waiting;
  }

  std::int64_t workers = 0;
  /// The most tasks that are running or ready, and the most that need a slot.
  std::int64_t runnable = 0;
  std::int64_t waiting = 0;
};

/// If these contain the load with a task added, decide() queues that task and room is left.
constexpr Bounds sure_to_queue(std::int64_t threads, const Settings& settings) {
  if (threads < std::max<std::int64_t>(settings.core_pool_size, 1)) return {};
  const std::int64_t workers = std::min(threads, settings.max_pool_size);
  const std::int64_t slots = capacity_of(settings) - 1;
  if (slots < 0) return {workers, workers - 1, 0};
  const bool grows_first =
      settings.growth == Growth::threads_first && threads < settings.max_pool_size;
  return {workers, grows_first ? workers : workers + slots, slots};
}

/// The size to grow to after a change of settings, for tasks that are already queued.
constexpr std::int64_t threads_wanted(const Load& load, const Settings& before,
                                      const Settings& now) {
  const Room room{load, now};
  const bool grows_now = room.slots <= 0 || now.growth == Growth::threads_first;
  const bool may_grow_more =
      now.max_pool_size > before.max_pool_size || now.growth != before.growth;
  const std::int64_t target = grows_now && may_grow_more ? now.max_pool_size : now.core_pool_size;
  return std::min(target, load.threads + room.backlog);
}

/// What a submitter can and cannot be asked to do.
struct Submitter {
  bool may_block = true;
  bool may_run_user_code = true;
};

/// The policy that applies to one refusal. Where the chosen one cannot, it is abort, which is loud.
constexpr Rejection policy_for(Rejection chosen, Reason reason, Applicant task,
                               Submitter submitter) {
  if (chosen == Rejection::custom) return submitter.may_run_user_code ? chosen : Rejection::abort;
  if (reason == Reason::shutdown) return Rejection::abort;
  switch (chosen) {
    case Rejection::caller_runs:
      return submitter.may_run_user_code && !task.behind_key ? chosen : Rejection::abort;
    case Rejection::block:
      return submitter.may_block && reason == Reason::saturated ? chosen : Rejection::abort;
    case Rejection::discard_oldest:
      return submitter.may_run_user_code && reason == Reason::saturated ? chosen
                                                                        : Rejection::discard;
    default:
      return chosen;
  }
}

}  // namespace dynpool::detail
