#pragma once

#include "http/router.hpp"

namespace dynpool::api {

/// Adds GET /api/v1/openapi.json, which describes itself and the routes that were added before it.
/// Their access and parameters come from the router, and the settings from setting_fields().
void add_openapi_route(http::Router& router);

}  // namespace dynpool::api
