#pragma once

#include "executors/mutex_pool.hpp"
#include "executors/workloads/common.hpp"

namespace dynpool::bench {

struct Plain : MutexPool {
  explicit Plain(Shape shape) : MutexPool{shape.workers, shape.bound} {}
};

}  // namespace dynpool::bench
