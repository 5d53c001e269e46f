// The plain pool, and the ideals that no pool can pass.

#include "executors/mutex_adapter.hpp"
#include "executors/workloads/rows.hpp"

namespace dynpool::bench {

std::vector<Case> cases() {
  std::vector<Case> all;
  const Entries mutex{all, "mutex"};
  add_peer_rows<Plain>(mutex);
  add_bound_rows<Plain>(mutex);
  add_memory_rows<Plain>(mutex);

  const auto add_ideal = [&](auto row) {
    all.push_back(
        {row.name, "ideal", [row] { return without_a_pool(row.workers, row.tasks, row.task); }});
  };
  add_ideal(working_row);
  add_ideal(sleeping_row);
  return all;
}

}  // namespace dynpool::bench
