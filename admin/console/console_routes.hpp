#pragma once

#include "http/router.hpp"

namespace dynpool::console {

/// Serves the page at / and its other files under /console/. They hold no data and need no token.
void add_routes(http::Router& router);

}  // namespace dynpool::console
