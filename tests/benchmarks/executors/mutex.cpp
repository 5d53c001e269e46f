// The plain pool, and the ideals that no pool can pass.

#include "executors/mutex_pool.hpp"
#include "executors/workloads/rows.hpp"

namespace dynpool::bench {
namespace {

struct Plain : MutexPool {
  explicit Plain(Shape shape) : MutexPool{shape.workers, shape.bound} {}
};

}  // namespace

std::vector<Case> cases() {
  std::vector<Case> all;
  const Entries mutex{all, "mutex"};
  add_peer_rows<Plain>(mutex);
  add_bound_rows<Plain>(mutex);
  add_memory_rows<Plain>(mutex);
  mutex.add("reject/try-post", [] {
    return offer_to_busy_pool<Plain>(16, [](Plain& pool) { pool.try_post(empty_task); });
  });

  const auto add_ideal = [&](auto row) {
    all.push_back(
        {row.name, "ideal", [row] { return without_a_pool(row.workers, row.tasks, row.task); }});
  };
  add_ideal(working_row);
  add_ideal(sleeping_row);
  return all;
}

}  // namespace dynpool::bench
