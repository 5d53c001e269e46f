#pragma once

#include "changes/operations.hpp"
#include "control/identity.hpp"
#include "dynpool/registry.hpp"
#include "http/router.hpp"

namespace dynpool::api {

/// What the pool routes work with. All of it must outlive the router.
struct PoolServices {
  const Identity& identity;
  const Registry& registry;
  const Clock& clock;
  const changes::Ledger& ledger;
  changes::Operations& operations;
};

/// Adds the routes that list, get and change pools, and their /history and /rollback.
void add_pool_routes(http::Router& router, const PoolServices& services);

}  // namespace dynpool::api
