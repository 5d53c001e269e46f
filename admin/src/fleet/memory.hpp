#pragma once

#include <map>
#include <string>

#include "changes/state_file.hpp"
#include "fleet/keys.hpp"
#include "fleet/orders.hpp"

namespace dynpool::fleet {

/// What lets a pool start with the fleet's settings while etcd is away. A canary is no part of it.
struct Recollection {
  /// The last proposal that a pool of this name took.
  Proposal accepted{};
  /// The last that was readable. It differs if it was refused, or if the pool has yet to be made.
  Proposal latest{};

  bool operator==(const Recollection&) const = default;
};

/// By pool.
using Memory = std::map<std::string, Recollection, std::less<>>;

/// Empty if what the file holds came from other keys, such as another service's.
Memory restore_memory(changes::StateFile& state, const Keys& keys);

void stage_memory(changes::StateFile& state, const Keys& keys, const Memory& memory);

}  // namespace dynpool::fleet
