#include "control/declared_pools.hpp"

#include <stdexcept>

#include "json/json.hpp"
#include "json/suggest.hpp"

namespace dynpool::control {

PoolHandle DeclaredPools::find_or_make(std::string_view name, const config::Config& config,
                                       PoolOptions options) {
  const std::scoped_lock lock{mutex_};
  if (auto existing = registry_.find(name)) return *std::move(existing);

  const auto entry = config.pools.find(name);
  if (entry == config.pools.end()) {
    std::vector<std::string_view> declared;
    declared.reserve(config.pools.size());
    for (const auto& [other, settings] : config.pools) declared.emplace_back(other);
    throw std::invalid_argument{"there is no pool " + json::quote(name) +
                                ", and the config file declares none" +
                                json::did_you_mean(name, declared)};
  }
  // The sizes go to the constructor, so that an omitted one does not depend on the machine.
  const SettingsPatch sizes{.core_pool_size = entry->second.core_pool_size,
                            .max_pool_size = entry->second.max_pool_size};
  options.registry = &registry_;
  maker_ = std::this_thread::get_id();
  try {
    pools_.push_back(std::make_unique<Pool>(entry->first, sizes, std::move(options)));
  } catch (...) {
    maker_ = std::thread::id{};
    throw;
  }
  maker_ = std::thread::id{};
  return static_cast<const PoolHandle&>(*pools_.back());
}

void DeclaredPools::drain() {
  std::unique_lock lock{mutex_};
  while (!pools_.empty()) {
    std::unique_ptr<Pool> youngest = std::move(pools_.back());
    pools_.pop_back();
    // Its last tasks may still ask for a pool.
    lock.unlock();
    youngest.reset();
    lock.lock();
  }
}

}  // namespace dynpool::control
