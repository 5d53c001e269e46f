#pragma once

#include <optional>

#include "engine/engine.hpp"

namespace dynpool::detail {

/// Why a task was not accepted, and what is to become of it. It has been counted.
struct Refusal {
  Reason reason;
  Rejection policy;
  /// For caller_runs: the task keeps its key while it runs.
  bool has_key = false;
  /// Set if the pool may have been destroyed while the task waited.
  std::shared_ptr<Engine> keep_alive{};
};

/// One task's way into a pool when the allowance does not cover it: count the load, ask decide(),
/// act, and count again if the lock was left meanwhile.
class Offer {
 public:
  /// Takes over the lock, and has left it by its end.
  Offer(Engine& engine, Lock lock, Task& task, WhenFull when_full, Submitter submitter)
      : engine_{engine},
        lock_{std::move(lock)},
        task_{task},
        job_{task.job()},
        when_full_{when_full},
        submitter_{submitter} {}
  Offer(const Offer&) = delete;
  Offer& operator=(const Offer&) = delete;
  ~Offer();

  /// Empties the task or returns a refusal. If it throws, the task was neither taken nor counted.
  std::optional<Refusal> run();

 private:
  std::optional<Refusal> refuse_outright();
  bool try_start_thread(Load load);
  bool try_queue(Load load, Verdict verdict);
  /// Returns nothing if it is worth another try.
  std::optional<Refusal> handle_no_room(const Load& load);
  bool wait_for_room(const Load& load);
  bool evict(const Load& load);
  Rejection policy(Reason reason) const;
  Refusal refuse(Reason reason, Rejection policy);
  void take_key();
  /// Before leaving the lock: meanwhile a task, even this one, may destroy the pool.
  void keep_engine_alive() { keep_alive_ = engine_.shared_from_this(); }
  void note_accepted(const Load& load);

  Engine& engine_;
  std::shared_ptr<Engine> keep_alive_;
  Lock lock_;
  Task& task_;
  Job* const job_;
  const WhenFull when_full_;
  const Submitter submitter_;

  Applicant applicant_;
  bool has_key_ = false;
  std::optional<WaitingRoom::Waiter> waiter_;
  std::optional<TimePoint> waits_until_;
  Task victim_;
  Claim victim_claim_{victim_};
  bool evicted_ = false;
};

}  // namespace dynpool::detail
