#include <folly/executors/CPUThreadPoolExecutor.h>
#include <folly/executors/task_queue/LifoSemMPMCQueue.h>
#include <folly/futures/Future.h>
#include <folly/synchronization/ThrottledLifoSem.h>

#include "executors/workloads/rows.hpp"

namespace dynpool::bench {
namespace {

using Executor = folly::CPUThreadPoolExecutor;
using Queue = std::unique_ptr<folly::BlockingQueue<Executor::CPUTask>>;

class FollyPool {
 public:
  explicit FollyPool(Shape shape) : FollyPool{shape, Executor::makeDefaultQueue()} {}
  FollyPool(Shape shape, int priorities)
      : FollyPool{shape, Executor::makeDefaultPriorityQueue(static_cast<std::int8_t>(priorities))} {
    middle_priority_ = priorities / 2;
  }

  template <class Task>
  void post(Task task) {
    executor_.add(std::move(task));
  }

  template <class Task>
  void post(int priority, Task task) {
    executor_.addWithPriority(std::move(task),
                              static_cast<std::int8_t>(priority - middle_priority_));
  }

  template <class Task>
  auto submit(Task task) {
    return folly::via(&executor_, std::move(task));
  }

  template <class Function>
  auto then(folly::Future<int> future, Function function) {
    return std::move(future).thenValue(std::move(function));
  }

  void join(std::vector<folly::Future<int>> futures) { folly::collect(futures).get(); }

 protected:
  FollyPool(Shape shape, Queue queue)
      : executor_{static_cast<std::size_t>(shape.workers), std::move(queue)} {}

 private:
  Executor executor_;
  int middle_priority_ = 0;
};

/// A bounded queue that blocks when full, with the semaphore that batches wake-ups.
class BoundedFollyPool : public FollyPool {
  using Bounded = folly::LifoSemMPMCQueue<Executor::CPUTask, folly::QueueBehaviorIfFull::BLOCK,
                                          folly::ThrottledLifoSem>;

 public:
  explicit BoundedFollyPool(Shape shape)
      : FollyPool{shape, std::make_unique<Bounded>(shape.bound.value_or(usual_bound))} {}
};

}  // namespace

std::vector<Case> cases() {
  std::vector<Case> all;
  const Entries plain{all, "folly"};
  add_peer_rows<FollyPool>(plain);
  add_memory_rows<FollyPool>(plain);
  add_then_rows<FollyPool>(plain);
  add_priority_rows<FollyPool>(plain);

  const Entries bounded{all, "folly-bounded"};
  add_peer_rows<BoundedFollyPool>(bounded);
  add_bound_rows<BoundedFollyPool>(bounded, {1, 16});
  add_then_rows<BoundedFollyPool>(bounded);
  return all;
}

}  // namespace dynpool::bench
