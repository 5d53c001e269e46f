#pragma once

#include <prometheus/metric_family.h>

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "control/identity.hpp"
#include "fleet/config.hpp"
#include "fleet/follower.hpp"
#include "fleet/registrar.hpp"

namespace dynpool::fleet {

/// Makes this process an instance of a fleet: one thread reads and watches its service's keys, and
/// one keeps its registration. Nothing else ever waits for etcd, and without a config there are no
/// threads. Thread-safe, but one thread at a time does the configuring.
class Agent {
 public:
  /// `state` must outlive the agent.
  Agent(Identity identity, changes::StateFile& state, HistoryOf history_of);
  Agent(const Agent&) = delete;
  Agent& operator=(const Agent&) = delete;
  ~Agent();

  /// Joins a fleet, connects to it anew or, with no config, leaves it.
  void configure(const std::optional<Config>& config);
  /// Ends the threads. The pools keep their settings.
  void disconnect();

  void adopt(const PoolHandle& pool) { follower_.adopt(pool); }
  void release(const PoolHandle& pool) { follower_.release(pool); }
  void tick() { follower_.tick(); }

  std::vector<prometheus::MetricFamily> collect() const;

 private:
  class Link;

  const Identity identity_;
  Registrar registrar_;
  Follower follower_;
  bool configured_ = false;
  std::optional<Config> config_;
  std::atomic<bool> joined_ = false;
  std::atomic<bool> watching_ = false;
  std::unique_ptr<Link> link_;
};

}  // namespace dynpool::fleet
