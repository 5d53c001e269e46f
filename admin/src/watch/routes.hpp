#pragma once

#include "dynpool/registry.hpp"
#include "http/router.hpp"

namespace dynpool::watch {

class Watcher;

/// Adds each pool's /samples and /workers.
void add_activity_routes(http::Router& router, const Registry& registry, Watcher& watcher);

/// Adds /api/v1/alerts and each pool's /silence.
void add_alert_routes(http::Router& router, const Registry& registry, Watcher& watcher);

}  // namespace dynpool::watch
