#pragma once

#include <cstdint>
#include <optional>

#include "dynpool/duration.hpp"

namespace dynpool::detail {

struct Segment;

/// The options that every task has room for. With no padding, they are written in one piece.
struct alignas(4) TaskTag {
  std::int16_t priority = 0;
  /// An index into the pool's task names. Zero: no name.
  std::uint8_t name = 0;
  bool long_running = false;
};

/// Lets a T be in one List<T, Tag> at a time.
template <class T, class Tag = void>
struct ListNode {
  T* previous = nullptr;
  T* next = nullptr;
};

/// Tags the list of all jobs that wait behind a key.
struct ByAge;

/// What a pool notes about a job. The options are set before the job is offered; the rest is
/// guarded by the pool's lock.
struct Ticket {
  enum class Place : std::uint8_t {
    nowhere,
    ready,    // it was put in a lane, which knows whether it is still there
    held,     // behind another job of its key
    running,  // noted only for jobs that take a stop token
  };
  /// What to do when the job's alarm rings.
  enum class Alarm : std::uint8_t {
    none,
    fire,
    expire,
    interrupt,
    dispose,
    time_out,
    sweep,
    watch
  };

  TimePoint deadline = TimePoint::max();
  std::optional<std::uint64_t> key;
  TaskTag tag;
  bool takes_stop_token = false;
  /// It was given a time at which to start.
  bool is_timer = false;
  /// Nothing waits for it, so a run that succeeds needs no conclude().
  bool ends_plainly = false;

  Place place = Place::nowhere;
  Alarm alarm = Alarm::none;
  /// The priority by which it is queued.
  std::int8_t level = 0;
  /// Its deadline has been given an alarm. A worker that has taken the job reads this unlocked.
  bool watched = false;
  std::uint32_t alarm_index = 0;
  /// When it was queued or, once it runs, when it started.
  std::int64_t stamp = 0;

  // Workers use these under the lock of the queue's head alone.

  /// Null if it came to the lane from behind its key.
  Segment* segment = nullptr;
  /// It is in the lane until the head passes this.
  std::int64_t position = -1;
};

}  // namespace dynpool::detail
