#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "changes/guard.hpp"
#include "dynpool/history.hpp"
#include "dynpool/pool.hpp"
#include "fleet/orders.hpp"
#include "fleet/registration.hpp"

namespace dynpool::fleet {

using HistoryOf = std::function<History(const PoolHandle&)>;

/// The fleet layer of one pool. It holds the last proposal that the pool accepted or, for a time,
/// a canary's. Not thread-safe.
class FleetLayer {
 public:
  /// Gives the pool what one of its name had accepted before.
  FleetLayer(PoolHandle pool, const Proposal& accepted);

  /// Applies `proposal`, or refuses it and leaves the pool as it is.
  void offer(const Proposal& proposal);

  /// Brings the pool in line with `order`, whose canary must be meant for this instance. It goes by
  /// what is asked now, not by what has changed, so a missed event does no harm.
  /// `tried` is the last report on a canary from any pool of this name: none is begun twice.
  void follow(const Order& order, const CanaryReport& tried, const HistoryOf& history_of);

  /// Whether there is anything to do or to report, even if the order is the same.
  bool restless() const;

  const PoolHandle& pool() const { return pool_; }
  const Proposal& accepted() const { return accepted_; }
  PoolReport report() const;

 private:
  struct Experiment {
    Proposal proposal{};
    CanaryReport report{};
    TimePoint expiry{};
    /// None once there is a verdict.
    std::optional<changes::Guard> guard{};
    bool in_force = false;
  };

  /// Returns the cause of a refusal, or "".
  std::string try_write(const Proposal& proposal, const std::string& reason, bool allow_conflicts);
  void begin_canary(const Canary& canary, const HistoryOf& history_of);
  void sit_out(const Canary& canary, CanaryReport tried);
  void advance_canary();
  void return_to_accepted(const char* actor, const std::string& reason);
  bool canary_in_force() const { return canary_ && canary_->in_force; }

  PoolHandle pool_;
  Proposal accepted_;
  /// With the cause as its error.
  std::optional<Proposal> refused_;
  std::optional<Experiment> canary_;
  std::int64_t followed_version_ = 0;
};

}  // namespace dynpool::fleet
