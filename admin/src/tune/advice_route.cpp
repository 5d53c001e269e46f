#include "tune/advice_route.hpp"

#include <nlohmann/json.hpp>

#include "api/find_pool.hpp"
#include "tune/advice_json.hpp"

namespace dynpool::tune {

void add_advice_route(http::Router& router, const Registry& registry, watch::Watcher& watcher) {
  router.add({.method = "GET",
              .pattern = "/api/v1/pools/{name}/advice",
              .needs = http::Permission::read,
              .handler = [registry, &watcher](const http::Call& call) {
                const Advice advice = watcher.advice(api::find_pool(registry, call));
                return http::Response{.body = json::dump(to_json(advice))};
              }});
}

}  // namespace dynpool::tune
