#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "dynpool/registry.hpp"
#include "dynpool/tuner.hpp"
#include "watch/watcher.hpp"

namespace dynpool::tune {

/// Applies the tuner's steps to each pool that has `autoTune` on, and takes them away when it is
/// switched off. For one thread only.
class AutoTuner {
 public:
  /// `watcher` must outlive the tuner.
  AutoTuner(Registry registry, watch::Watcher& watcher);

  /// Decides once for each of the watcher's samples. Call it after the watcher's tick.
  void tick(TimePoint now);

 private:
  struct Tuned {
    PoolHandle pool;
    TunerState state{};
  };

  void step(Tuned& tuned, const Layers& layers);

  Registry registry_;
  watch::Watcher* watcher_;
  /// Counted from the clock's epoch, as the watcher's are.
  std::int64_t last_interval_ = -1;
  std::map<std::string, Tuned> tuned_;
};

}  // namespace dynpool::tune
