#pragma once

#include <map>
#include <string>
#include <utility>

#include "changes/state_file.hpp"
#include "changes/stored_date.hpp"
#include "watch/watched_pool.hpp"

namespace dynpool::watch {

/// Carries silences over to the next pool of a name, in this process or a later one. Without a
/// state file it holds nothing. Not thread-safe.
class StoredSilences {
 public:
  /// `state` must outlive this.
  explicit StoredSilences(changes::StateFile& state);

  /// Gives a new pool the silences that its name has left.
  void recall(WatchedPool& watched) const;

  /// Stages the pool's silences as they are now.
  void keep(const WatchedPool& watched);

 private:
  struct Entry {
    changes::Date until;
    std::string reason;
  };

  changes::StateFile* state_;
  std::map<std::pair<std::string, std::string>, Entry> by_pool_and_alert_;
};

}  // namespace dynpool::watch
