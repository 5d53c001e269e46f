// dynpool on the rows that need only post and submit.

#include "executors/dynpool_adapter.hpp"
#include "executors/workloads/rows.hpp"

namespace dynpool::bench {

std::vector<Case> cases() {
  std::vector<Case> all;
  const Entries entries{all, "dynpool"};
  add_common_rows<DynPool>(entries);
  add_bound_rows<DynPool>(entries);
  add_memory_rows<DynPool>(entries);
  return all;
}

}  // namespace dynpool::bench
