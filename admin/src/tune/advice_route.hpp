#pragma once

#include "dynpool/registry.hpp"
#include "http/router.hpp"
#include "watch/watcher.hpp"

namespace dynpool::tune {

/// Adds GET /api/v1/pools/{name}/advice. `watcher` must outlive the router.
void add_advice_route(http::Router& router, const Registry& registry, watch::Watcher& watcher);

}  // namespace dynpool::tune
