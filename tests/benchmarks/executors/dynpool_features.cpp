// dynpool on the rows that are about a feature or a setting.

#include "dynpool/compose.hpp"
#include "dynpool/context.hpp"
#include "dynpool/coroutine.hpp"
#include "executors/dynpool_adapter.hpp"
#include "executors/workloads/rows.hpp"

namespace dynpool::bench {
namespace {

/// A pool whose settings are changed by `Change`.
template <void (*Change)(SettingsPatch&)>
class PoolWith : public DynPool {
 public:
  explicit PoolWith(Shape shape) : DynPool{changed(settings_for(shape))} {}

 private:
  static SettingsPatch changed(SettingsPatch settings) {
    Change(settings);
    return settings;
  }
};

void defaults(SettingsPatch& settings) { settings = {}; }
void huge_queue(SettingsPatch& settings) { settings.queue_capacity = 10'000'000; }
void by_priority(SettingsPatch& settings) { settings.ordering = Ordering::priority; }

template <Growth Mode>
void elastic(SettingsPatch& settings) {
  settings.core_pool_size = 1;
  settings.growth = Mode;
}

struct ComposingPool : DynPool {
  using DynPool::DynPool;

  auto then(Future<int> future, auto function) { return future.then(function); }
  void join(std::vector<Future<int>> futures) { when_all(std::move(futures)).get(); }
  auto after(std::chrono::milliseconds delay, auto task) { return schedule_after(delay, task); }
};

struct KeyedPool : DynPool {
  KeyedPool(Shape shape, int /*keys*/) : DynPool{shape} {}
  void post(int key, auto task) { Pool::post({.key = key}, task); }
};

struct PriorityPool : PoolWith<by_priority> {
  PriorityPool(Shape shape, int /*priorities*/) : PoolWith{shape} {}
  void post(int priority, auto task) { Pool::post({.priority = priority}, task); }
};

struct NamingPool : DynPool {
  using DynPool::DynPool;
  void post(auto task) { Pool::post({.name = "refresh-cache"}, task); }
};

struct DeadlinePool : DynPool {
  using DynPool::DynPool;
  void post(auto task) { Pool::post({.deadline = deadline}, task); }

  TimePoint deadline = now() + std::chrono::hours{1};
};

struct ContextPool : DynPool {
  using DynPool::DynPool;
  void post(auto task) {
    static constexpr ContextVar<int> request_id;
    thread_local const ContextScope scope = request_id.bind(42);
    Pool::post(task);
  }
};

void add_variant_rows(const Entries& entries) {
  using variant::workload;
  entries.add(variant::defaults, bursts<PoolWith<defaults>>, usual_goals());
  entries.add(variant::queue_first, workload<PoolWith<elastic<Growth::queue_first>>>,
              usual_goals());
  entries.add(variant::threads_first, workload<PoolWith<elastic<Growth::threads_first>>>,
              usual_goals());
  entries.add(variant::huge_queue, workload<PoolWith<huge_queue>>, usual_goals());
  entries.add(variant::deadline, workload<DeadlinePool>, usual_goals());
  entries.add(variant::context, workload<ContextPool>, usual_goals());
  entries.add(
      variant::coroutine_futures, [] { return coroutine_hops<DynPool, Future<void>>(1000); },
      usual_goals());

  std::vector<Goal> goals = usual_goals();
  goals.push_back({.versus = "dynpool-unnamed", .allowance = 10});
  entries.add(variant::named, workload<NamingPool>, goals);
  entries.all.push_back({variant::named, "dynpool-unnamed", workload<DynPool>});
}

void discarding(SettingsPatch& settings) { settings.rejection = Rejection::discard; }

template <class Pool>
void add_rejection_row(const Entries& entries, const std::string& row, auto offer) {
  std::vector<Goal> goals = usual_goals();
  goals.push_back(times_faster(1, "dynpool-accepting"));
  entries.add(row, [=] { return offer_to_busy_pool<Pool>(16, offer); }, goals);
  entries.all.push_back(
      {row, "dynpool-accepting", [=] { return offer_to_busy_pool<Pool>(1'000'000, offer); }});
}

}  // namespace

std::vector<Case> cases() {
  std::vector<Case> all;
  const Entries entries{all, "dynpool"};
  add_composing_rows<ComposingPool>(entries);
  add_then_rows<ComposingPool>(entries);
  add_timer_rows<ComposingPool>(entries);
  add_key_rows<KeyedPool>(entries);
  add_priority_rows<PriorityPool>(entries);
  add_variant_rows(entries);
  add_rejection_row<DynPool>(entries, "reject/try-post",
                             [](Pool& pool) { return pool.try_post(empty_task); });
  add_rejection_row<PoolWith<discarding>>(entries, "reject/discard",
                                          [](Pool& pool) { pool.post(empty_task); });
  return all;
}

}  // namespace dynpool::bench
