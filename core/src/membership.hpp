#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "dynpool/registry.hpp"

namespace dynpool::detail {

class Listener;

/// One pool's place in a registry: it tells the observers what happens to that pool, in order.
class Membership {
 public:
  /// Throws std::invalid_argument if the name is in use.
  void join(std::shared_ptr<Directory> directory, const PoolHandle& pool);
  void leave();

  /// Held from a change to its announcement. An observer may take it again, to change the pool.
  std::unique_lock<std::recursive_mutex> lock() { return std::unique_lock{mutex_}; }
  void announce(const SettingsChange& change);
  /// Tells a listener of the pool, and of its events from then on.
  void introduce(const std::shared_ptr<Listener>& listener);

 private:
  std::recursive_mutex mutex_;
  std::shared_ptr<Directory> directory_;
  /// Set from join() to leave().
  std::optional<PoolHandle> pool_;
  std::vector<std::shared_ptr<Listener>> listeners_;
};

}  // namespace dynpool::detail
