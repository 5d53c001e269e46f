#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "fleet/fleet_layer.hpp"
#include "fleet/memory.hpp"

namespace dynpool::fleet {

/// Keeps every pool in line with the latest orders, and the state file in line with the pools. It
/// knows nothing of the network. Thread-safe.
///
/// There are two locks. Whoever writes to the pools holds the turn. Pools come and go on the
/// application's threads while they are locked themselves, so that takes only the inner lock.
class Follower {
 public:
  /// `state` must outlive this. `report` hears how the pools stand, one call at a time.
  Follower(std::string instance, changes::StateFile& state, HistoryOf history_of,
           std::function<void(PoolReports)> report);

  /// Takes orders from these keys from now on, starting with those in the state file.
  void join(const Keys& keys);
  /// Empties every pool's fleet layer, and forgets it.
  void leave();

  void follow(Orders orders);

  /// Call it within the pool's constructor, and the settings hold for its first task.
  void adopt(const PoolHandle& pool);
  void release(const PoolHandle& pool);

  /// Moves the canaries on, and notices what else has happened to the pools.
  void tick();

 private:
  using Members = std::vector<std::shared_ptr<FleetLayer>>;

  /// Call both with the turn.
  void reconcile();
  void remember(const Members& members);

  const std::string instance_;
  changes::StateFile* state_;
  const HistoryOf history_of_;
  const std::function<void(PoolReports)> report_;

  std::mutex turn_mutex_;
  /// None outside a fleet.
  std::optional<Keys> keys_;
  /// By pool, for the canaries that are still ordered.
  std::map<std::string, CanaryReport> tried_;

  /// These two are written under both locks, and may be read under either.
  std::shared_ptr<const Orders> orders_ = std::make_shared<Orders>();
  Memory memory_;

  std::mutex mutex_;
  Members members_;
  bool pools_changed_ = false;
};

}  // namespace dynpool::fleet
