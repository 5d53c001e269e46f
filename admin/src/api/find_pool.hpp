#pragma once

#include "dynpool/registry.hpp"
#include "http/router.hpp"

namespace dynpool::api {

/// The pool that a call is about. Throws a 404 Problem that says which was probably meant.
PoolHandle find_pool(const Registry& registry, const http::Call& call);

}  // namespace dynpool::api
