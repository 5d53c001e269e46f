#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "dynpool/layers.hpp"
#include "dynpool/pool.hpp"

namespace dynpool {

namespace detail {
class Directory;
}

/// Told what happens in a registry, on the thread that causes it. Any member may be empty; none
/// may throw. Calls for one pool come one at a time and in order, and may use or change that pool.
struct RegistryObserver {
  /// Called within a pool's constructor, so a write made here holds for its first task.
  std::function<void(const PoolHandle&)> on_added{};
  std::function<void(const PoolHandle&, const SettingsChange&)> on_changed{};
  /// Called within a pool's destructor, once it has drained.
  std::function<void(const PoolHandle&)> on_removed{};
};

/// Pools by name. Thread-safe. Copies share one set of pools, and a registry and its pools may be
/// destroyed in any order.
class Registry {
 public:
  /// Keeps an observer subscribed. Letting go of it waits for calls on other threads to return.
  using Subscription = std::shared_ptr<void>;

  /// A new, empty registry.
  Registry();

  /// The one that pools join by default.
  static Registry& global();

  std::optional<PoolHandle> find(std::string_view name) const;

  /// Sorted by name.
  std::vector<PoolHandle> pools() const;

  /// Calls `on_added` for each pool that is already there, and then reports every event.
  [[nodiscard]] Subscription subscribe(RegistryObserver observer);

 private:
  friend class Pool;

  std::shared_ptr<detail::Directory> directory_;
};

/// Whether `name` matches [A-Za-z0-9_.-]{1,64}.
bool is_valid_pool_name(std::string_view name);

}  // namespace dynpool
