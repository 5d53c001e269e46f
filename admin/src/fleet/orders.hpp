#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "dynpool/settings.hpp"
#include "fleet/etcd.hpp"
#include "fleet/keys.hpp"

// The documents that tell instances what to do.
namespace dynpool::fleet {

/// One version of a pool's fleet layer. With revision 0 there is no key, and the layer is empty.
struct Proposal {
  Revision revision = 0;
  SettingsPatch settings{};
  /// Why the document is not one of settings, if it is not.
  std::string error{};

  bool operator==(const Proposal&) const = default;
};

/// Settings for some instances to try, in place of the pool's own.
struct Canary {
  Proposal proposal{};
  std::set<std::string> instances{};
  Duration guard{};
  /// When an instance ends the canary by itself, in case it has lost touch with etcd.
  Duration lifetime{};
};

/// What etcd asks of one pool.
struct Order {
  Proposal lasting{};
  std::optional<Canary> canary{};
};

/// By pool.
using Orders = std::map<std::string, Order, std::less<>>;

/// An empty listing of a service's pools, with the bounds that every reader applies.
Listing pool_listing(const Keys& keys);

Proposal read_proposal(const Entry& entry);

/// Passes over keys that it does not know, and over a canary that is older than its pool's key.
Orders read_orders(const Listing& pools);

std::string to_document(const SettingsPatch& settings);
std::string to_document(const Canary& canary);

/// Reads settings that some version of dynpool wrote, without those that this one does not know.
SettingsPatch read_known_settings(const json::Node& settings);

}  // namespace dynpool::fleet
