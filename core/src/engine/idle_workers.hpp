#pragma once

#include <atomic>

#include "platform/cache.hpp"
#include "platform/parker.hpp"
#include "queue/list.hpp"

namespace dynpool::detail {

/// Who is awake and looking for work, who is parked, and so whether anyone needs waking.
///
/// The invariant: while a task is ready and a worker is parked, some worker is searching. Waking
/// costs microseconds, so nobody is woken while one is. Three parties can break the invariant, and
/// each writes first and then looks at what the others write, ordered by a fence or by the lock:
///
///   a submitter publishes its task,          then summons if needs_searcher();
///   a searcher that found work stops,        then summons if needs_searcher() and more is ready;
///   a searcher that found none sits down,    then gets up again if a task is ready.
///
/// Of two that race, at least one sees the other. The second rule acts before the task runs: a
/// worker with a task in hand may block for ever, so it must not count as searching or idle.
/// tests/model checks this protocol.
class IdleWorkers {
 public:
  struct Seat : ListNode<Seat> {
    Parker parker;
    /// The worker has been taken off its seat and counted as searching.
    std::atomic<bool> summoned{false};
  };

  // These need no lock.

  bool needs_searcher() const noexcept { return parked_.load() > 0 && searching_.load() == 0; }
  void start_search() noexcept { ++searching_; }
  void stop_search() noexcept { --searching_; }

  // These need the pool's lock.

  /// The submitter's write. With nobody parked it needs no fence: whoever parks takes the lock.
  template <class T>
  void publish(std::atomic<T>& cell, T task) const noexcept {
    if (parked_.load(std::memory_order_relaxed) > 0) return cell.store(task);
    cell.store(task, std::memory_order_release);
  }

  /// Turns a searcher into a parked worker.
  void sit(Seat& seat) noexcept {
    seat.summoned.store(false, std::memory_order_relaxed);
    seats_.append(seat);
    ++parked_;
    stop_search();
  }
  void stand(Seat& seat) noexcept {
    seats_.remove(seat);
    --parked_;
  }

  /// Takes the worker that parked last: its cache is warm, and the others can reach their
  /// keep-alive.
  Wakeup summon_if_needed() noexcept {
    if (!needs_searcher()) return {};
    Seat& seat = *seats_.last();
    start_search();
    stand(seat);
    seat.summoned.store(true, std::memory_order_release);
    return seat.parker.unpark();
  }

  /// Makes every parked worker look at the settings and the state again, without getting up.
  void nudge_all() noexcept {
    for (Seat* seat = seats_.first(); seat != nullptr; seat = seat->next) seat->parker.unpark();
  }

 private:
  // Apart, so that with nobody parked a submitter reads nothing that busy workers write.
  alignas(cache_line) std::atomic<int> parked_{0};
  List<Seat> seats_;
  alignas(cache_line) std::atomic<int> searching_{0};
};

}  // namespace dynpool::detail
