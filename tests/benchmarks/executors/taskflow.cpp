#include <taskflow/taskflow.hpp>

#include "executors/workloads/rows.hpp"

namespace dynpool::bench {
namespace {

class TaskflowPool {
 public:
  explicit TaskflowPool(Shape shape) : executor_{static_cast<std::size_t>(shape.workers)} {}

  template <class Task>
  void post(Task task) {
    executor_.silent_async(std::move(task));
  }

  template <class Task>
  auto submit(Task task) {
    return executor_.async(std::move(task));
  }

 private:
  tf::Executor executor_;
};

}  // namespace

std::vector<Case> cases() {
  std::vector<Case> all;
  const Entries taskflow{all, "taskflow"};
  add_peer_rows<TaskflowPool>(taskflow);
  add_memory_rows<TaskflowPool>(taskflow);
  return all;
}

}  // namespace dynpool::bench
