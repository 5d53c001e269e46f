#include "api/find_pool.hpp"

#include "http/problem.hpp"
#include "json/json.hpp"
#include "json/suggest.hpp"

namespace dynpool::api {

PoolHandle find_pool(const Registry& registry, const http::Call& call) {
  if (auto pool = registry.find(call.pool)) return *std::move(pool);

  const std::vector<PoolHandle> pools = registry.pools();
  std::vector<std::string_view> names;
  for (const PoolHandle& pool : pools) {
    if (call.caller.may_see(pool.name())) names.emplace_back(pool.name());
  }
  throw http::Problem{
      404, "there is no pool " + json::quote(call.pool) + json::did_you_mean(call.pool, names)};
}

}  // namespace dynpool::api
