#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include "executors/workloads/rows.hpp"

namespace dynpool::bench {
namespace {

class TbbPool {
 public:
  // By default oneTBB has one worker fewer than there are CPUs, whatever an arena asks for.
  explicit TbbPool(Shape shape)
      : allowance_{tbb::global_control::max_allowed_parallelism,
                   static_cast<std::size_t>(shape.workers) + 1},
        arena_{shape.workers, 0} {}

  template <class Task>
  void post(Task task) {
    arena_.enqueue(std::move(task));
  }

 private:
  tbb::global_control allowance_;
  tbb::task_arena arena_;
};

}  // namespace

std::vector<Case> cases() {
  std::vector<Case> all;
  add_peer_rows<TbbPool>({all, "tbb"});
  return all;
}

}  // namespace dynpool::bench
