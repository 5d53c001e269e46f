#include "fleet/follower.hpp"

#include <algorithm>
#include <utility>

namespace dynpool::fleet {
namespace {

/// Bounds the registration of a program that makes up names.
constexpr std::size_t most_reported_pools = 500;

template <class Map>
Map::mapped_type value_or_empty(const Map& map, const std::string& pool) {
  const auto found = map.find(pool);
  return found == map.end() ? typename Map::mapped_type{} : found->second;
}

}  // namespace

Follower::Follower(std::string instance, changes::StateFile& state, HistoryOf history_of,
                   std::function<void(PoolReports)> report)
    : instance_{std::move(instance)},
      state_{&state},
      history_of_{std::move(history_of)},
      report_{std::move(report)} {}

void Follower::join(const Keys& keys) {
  const std::scoped_lock turn{turn_mutex_};
  // Other keys change nothing until they have been read.
  if (std::exchange(keys_, keys)) {
    stage_memory(*state_, keys, memory_);
    return;
  }
  Memory memory = restore_memory(*state_, keys);
  auto orders = std::make_shared<Orders>();
  for (const auto& [pool, known] : memory) (*orders)[pool].lasting = known.latest;
  const std::scoped_lock lock{mutex_};
  orders_ = std::move(orders);
  memory_ = std::move(memory);
  pools_changed_ = true;
}

void Follower::leave() {
  follow({});
  const std::scoped_lock turn{turn_mutex_};
  keys_.reset();
}

void Follower::follow(Orders orders) {
  for (auto& [pool, order] : orders) {
    if (order.canary && !order.canary->instances.contains(instance_)) order.canary.reset();
  }
  const std::scoped_lock turn{turn_mutex_};
  std::unique_lock lock{mutex_};
  orders_ = std::make_shared<Orders>(std::move(orders));
  lock.unlock();
  reconcile();
}

void Follower::adopt(const PoolHandle& pool) {
  std::unique_lock lock{mutex_};
  const Recollection known = value_or_empty(memory_, pool.name());
  std::shared_ptr<const Orders> orders = orders_;
  lock.unlock();

  auto layer = std::make_shared<FleetLayer>(pool, known.accepted);
  const auto order = [&] { return value_or_empty(*orders, pool.name()).lasting; };
  if (!order().error.empty() && known.latest.revision != 0) layer->offer(known.latest);
  // Until it is a member, new orders pass it by.
  for (;; lock.unlock()) {
    layer->offer(order());
    lock.lock();
    if (std::exchange(orders, orders_) == orders_) break;
  }
  members_.push_back(std::move(layer));
  pools_changed_ = true;
}

void Follower::release(const PoolHandle& pool) {
  const std::scoped_lock lock{mutex_};
  std::erase_if(members_, [&](const auto& layer) { return layer->pool() == pool; });
  pools_changed_ = true;
}

void Follower::tick() {
  const std::scoped_lock turn{turn_mutex_};
  if (!keys_) return;
  std::unique_lock lock{mutex_};
  const Members members = members_;
  const bool pools_changed = pools_changed_;
  lock.unlock();
  if (pools_changed || std::ranges::any_of(members, &FleetLayer::restless)) reconcile();
}

void Follower::reconcile() {
  std::unique_lock lock{mutex_};
  Members members = members_;
  pools_changed_ = false;
  lock.unlock();

  // Those that the fleet speaks of are the last to go unreported.
  std::ranges::stable_partition(
      members, [&](const auto& layer) { return orders_->contains(layer->pool().name()); });
  PoolReports reports;
  for (const auto& layer : members) {
    const std::string& name = layer->pool().name();
    layer->follow(value_or_empty(*orders_, name), value_or_empty(tried_, name), history_of_);
    PoolReport report = layer->report();
    if (report.canary) tried_[name] = *report.canary;
    if (reports.size() < most_reported_pools) reports[name] = std::move(report);
  }
  std::erase_if(tried_,
                [&](const auto& entry) { return !value_or_empty(*orders_, entry.first).canary; });
  remember(members);
  report_(std::move(reports));
}

void Follower::remember(const Members& members) {
  Memory memory;
  for (const auto& [pool, order] : *orders_) {
    if (order.lasting.revision == 0) continue;
    Recollection& known = memory[pool] = value_or_empty(memory_, pool);
    if (order.lasting.error.empty()) known.latest = order.lasting;
  }
  for (const auto& layer : members) {
    const auto known = memory.find(layer->pool().name());
    if (known != memory.end()) known->second.accepted = layer->accepted();
  }
  if (memory == memory_) return;
  stage_memory(*state_, *keys_, memory);
  const std::scoped_lock lock{mutex_};
  memory_ = std::move(memory);
}

}  // namespace dynpool::fleet
