#pragma once

#include <string>

#include "dynpool/pool.hpp"
#include "executors/workloads/common.hpp"

namespace dynpool::bench {

/// A fixed pool whose submitters wait for room. All else, metrics included, is as by default.
inline SettingsPatch settings_for(Shape shape) {
  return {.core_pool_size = shape.workers,
          .max_pool_size = shape.workers,
          .queue_capacity = shape.bound.value_or(usual_bound),
          .rejection = Rejection::block};
}

class DynPool : public Pool {
 public:
  explicit DynPool(Shape shape) : DynPool{settings_for(shape)} {}

 protected:
  explicit DynPool(const SettingsPatch& settings) : Pool{unused_name(), settings} { prestart(); }

 private:
  static std::string unused_name() {
    static int made = 0;
    return "bench-" + std::to_string(++made);
  }
};

}  // namespace dynpool::bench
