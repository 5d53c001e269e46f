#include "dynpool/registry.hpp"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <stdexcept>
#include <thread>

#include "engine/engine.hpp"

namespace dynpool {
namespace detail {
namespace {

/// One for all registries, held across fork() so that a child can make pools of its own.
std::unique_lock<std::mutex> lock_directories() {
  static constinit std::mutex mutex;
  constexpr auto unlock = [] { mutex.unlock(); };
  [[maybe_unused]] static const int once = pthread_atfork([] { mutex.lock(); }, unlock, unlock);
  return std::unique_lock{mutex};
}

}  // namespace

/// An observer, which is not called again once close() has returned.
class Listener {
 public:
  explicit Listener(RegistryObserver observer) : observer_{std::move(observer)} {}

  template <class Event, class... Args>
  void call(Event RegistryObserver::* event, const Args&... args) noexcept {
    if (!(observer_.*event) || closed()) return;
    std::unique_lock lock{mutex_};
    if (closed()) return;
    callers_.push_back(std::this_thread::get_id());
    lock.unlock();
    (observer_.*event)(args...);
    lock.lock();
    callers_.erase(std::ranges::find(callers_, std::this_thread::get_id()));
    returned_.notify_all();
  }

  void close() {
    if (closed()) return;
    std::unique_lock lock{mutex_};
    closed_ = true;
    returned_.wait(lock, [this] {
      return std::ranges::all_of(callers_,
                                 [](auto id) { return id == std::this_thread::get_id(); });
    });
  }

  bool closed() const noexcept { return closed_ || birthplace_.inherited(); }

 private:
  const RegistryObserver observer_;
  const Birthplace birthplace_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::thread::id> callers_;
  std::atomic<bool> closed_{false};
};

/// Guarded by lock_directories().
class Directory {
 public:
  std::vector<PoolHandle> list() const {
    std::vector<PoolHandle> list;
    for (const auto& [name, pool] : pools) {
      if (!engine_of(pool)->inherited()) list.push_back(pool);
    }
    return list;
  }

  std::optional<PoolHandle> find(std::string_view name) const {
    const auto entry = pools.find(name);
    if (entry == pools.end() || engine_of(entry->second)->inherited()) return std::nullopt;
    return entry->second;
  }

  std::map<std::string, PoolHandle, std::less<>> pools;
  std::vector<std::shared_ptr<Listener>> listeners;
};

void Membership::join(std::shared_ptr<Directory> directory, const PoolHandle& pool) {
  const auto in_order = lock();
  auto directories = lock_directories();
  if (directory->find(pool.name())) {
    throw std::invalid_argument{"dynpool: there already is a pool named '" + pool.name() + "'"};
  }
  const auto listeners = directory->listeners;
  directory->pools.insert_or_assign(pool.name(), pool);
  directories.unlock();

  directory_ = std::move(directory);
  pool_ = pool;
  for (const auto& listener : listeners) introduce(listener);
}

void Membership::leave() {
  const auto in_order = lock();
  const PoolHandle pool = *std::exchange(pool_, std::nullopt);
  // The observers hear first, so that none meets a new pool of this name before the old is gone.
  for (const auto& listener : std::exchange(listeners_, {})) {
    listener->call(&RegistryObserver::on_removed, pool);
  }
  const auto directory = std::move(directory_);
  const auto directories = lock_directories();
  directory->pools.erase(pool.name());
}

void Membership::announce(const SettingsChange& change) {
  if (!pool_) return;
  const PoolHandle pool = *pool_;
  for (const auto& listener : std::vector{listeners_}) {
    listener->call(&RegistryObserver::on_changed, pool, change);
  }
}

void Membership::introduce(const std::shared_ptr<Listener>& listener) {
  const auto in_order = lock();
  if (!pool_) return;
  std::erase_if(listeners_, [](const auto& known) { return known->closed(); });
  listeners_.push_back(listener);
  listener->call(&RegistryObserver::on_added, PoolHandle{*pool_});
}

}  // namespace detail

Registry::Registry() : directory_{std::make_shared<detail::Directory>()} {}

Registry& Registry::global() {
  // Never destroyed, so that it outlives every global pool and server.
  static auto* const registry = new Registry;
  return *registry;
}

std::optional<PoolHandle> Registry::find(std::string_view name) const {
  const auto lock = detail::lock_directories();
  return directory_->find(name);
}

std::vector<PoolHandle> Registry::pools() const {
  const auto lock = detail::lock_directories();
  return directory_->list();
}

Registry::Subscription Registry::subscribe(RegistryObserver observer) {
  const auto listener = std::make_shared<detail::Listener>(std::move(observer));
  Subscription subscription{listener.get(), [listener, directory = directory_](void* /*self*/) {
                              listener->close();
                              const auto lock = detail::lock_directories();
                              std::erase(directory->listeners, listener);
                            }};
  auto lock = detail::lock_directories();
  const std::vector<PoolHandle> present = directory_->list();
  directory_->listeners.push_back(listener);
  lock.unlock();
  for (const PoolHandle& pool : present) detail::engine_of(pool)->membership().introduce(listener);
  return subscription;
}

bool is_valid_pool_name(std::string_view name) {
  constexpr std::string_view allowed =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-";
  return !name.empty() && name.size() <= 64 &&
         name.find_first_not_of(allowed) == std::string_view::npos;
}

}  // namespace dynpool
