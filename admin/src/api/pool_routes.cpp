#include "api/pool_routes.hpp"

#include <spdlog/fmt/fmt.h>

#include <nlohmann/json.hpp>

#include "api/find_pool.hpp"
#include "api/pool_json.hpp"
#include "api/query.hpp"
#include "http/problem.hpp"
#include "support/text.hpp"

namespace dynpool::api {
namespace {

using changes::Ledger;
using json::Json;

std::string entity_tag(const Ledger::Status& status, std::int64_t version) {
  return fmt::format(R"("{}-{}")", status.incarnation, version);
}

/// Whether an If-Match header lists `tag`. It may have lost its quotes to a shell, or have been
/// made weak by a proxy that compresses.
bool lists_tag(std::string_view header, std::string_view tag) {
  while (!header.empty()) {
    const std::size_t end = std::min(header.find(','), header.size());
    std::string_view item = support::trim(header.substr(0, end));
    if (item.starts_with("W/")) item.remove_prefix(2);
    if (item == tag || item == tag.substr(1, tag.size() - 2)) return true;
    header.remove_prefix(std::min(end + 1, header.size()));
  }
  return false;
}

Ledger::Status status_of(const PoolServices& services, const PoolHandle& pool) {
  if (auto status = services.ledger.status(pool)) return *std::move(status);
  throw http::Problem{404, changes::PoolGone{}.what()};
}

Json pool_document(const PoolServices& services, const PoolHandle& pool, const Layers& layers,
                   const changes::Standing& standing) {
  return to_json(PoolView{services.identity, pool.name(), layers, pool.stats(), standing,
                          services.clock.now(), services.ledger.persistent()});
}

http::Response list_pools(const PoolServices& services, const http::Call& call) {
  Json list = Json::array();
  for (const PoolHandle& pool : services.registry.pools()) {
    if (!call.caller.may_see(pool.name())) continue;
    if (const auto status = services.ledger.status(pool)) {
      list.push_back(pool_document(services, pool, pool.layers(), status->standing));
    }
  }
  Json reply{{"service", services.identity.service}, {"instance", services.identity.instance}};
  reply["pools"] = std::move(list);
  return {.body = json::dump(reply)};
}

http::Response get_pool(const PoolServices& services, const http::Call& call) {
  const PoolHandle pool = find_pool(services.registry, call);
  // In this order, whoever sees a verdict also sees what it did to the settings.
  const Ledger::Status status = status_of(services, pool);
  const Layers layers = pool.layers();
  return {.body = json::dump(pool_document(services, pool, layers, status.standing)),
          .headers = {{"ETag", entity_tag(status, layers.version)}}};
}

http::Response get_history(const PoolServices& services, const http::Call& call) {
  const auto journal = services.ledger.journal(find_pool(services.registry, call).name());
  Json reply{{"history", Json::array()}};
  for (const ChangeRecord& record : journal.records()) reply["history"].push_back(to_json(record));
  return {.body = json::dump(reply)};
}

changes::Terms read_terms(const http::Call& call) {
  return {.actor = call.caller.actor,
          .reason = reason_parameter(call),
          .lifetime =
              duration_parameter(call, "for", std::chrono::milliseconds{1}, std::chrono::days{365}),
          .guard = duration_parameter(call, "guard", Trial::shortest, Trial::longest),
          .persist = flag_parameter(call, "persist").value_or(true),
          .dry_run = flag_parameter(call, "dryRun").value_or(false)};
}

/// What PATCH and rollback share: the terms, the precondition, the refusals and the reply.
template <class Operate>
http::Response write_pool(const PoolServices& services, const http::Call& call, Operate operate) {
  const PoolHandle pool = find_pool(services.registry, call);
  const Ledger::Status status = status_of(services, pool);
  changes::Terms terms = read_terms(call);

  const std::string_view condition = http::value_of(call.request.headers, "if-match");
  if (call.request.headers.contains("if-match") && condition != "*") {
    terms.if_version = pool.layers().version;
    if (!lists_tag(condition, entity_tag(status, *terms.if_version))) {
      throw http::Problem{412,
                          fmt::format("If-Match is not the ETag of this pool, which is at version "
                                      "{}; get the pool again and review the change",
                                      *terms.if_version)};
    }
  }
  try {
    const changes::Outcome outcome = operate(pool, terms);
    Json reply = pool_document(services, pool, outcome.layers, outcome.standing);
    reply["dryRun"] = terms.dry_run;
    reply["persisted"] = outcome.persisted;
    reply["changes"] = to_json(outcome.changes);
    return {.body = json::dump(reply),
            .headers = {{"ETag", entity_tag(status, outcome.layers.version)}}};
  } catch (const changes::NotStored& error) {
    throw http::Problem{507, fmt::format("nothing has changed, because the state file cannot be "
                                         "written: {}. Add ?persist=false to apply the change "
                                         "anyway, until the next restart",
                                         error.what())};
  } catch (const changes::PoolGone& error) {
    throw http::Problem{404, error.what()};
  }
}

http::Response patch_pool(const PoolServices& services, const http::Call& call) {
  return write_pool(services, call, [&](const PoolHandle& pool, const changes::Terms& terms) {
    const Json body = json::parse(call.request.body);
    return services.operations.change(pool, json::read_edits(json::Node{body}), terms);
  });
}

http::Response roll_back(const PoolServices& services, const http::Call& call) {
  return write_pool(services, call, [&](const PoolHandle& pool, const changes::Terms& terms) {
    const bool bare = support::trim(call.request.body).empty();
    const Json body = json::parse(bare ? "{}" : call.request.body);
    const auto version = json::Node{body}.object({"version"}).find("version");
    return services.operations.rollback(
        pool, version ? std::optional{version->integer(1)} : std::nullopt, terms);
  });
}

}  // namespace

void add_pool_routes(http::Router& router, const PoolServices& services) {
  const auto add = [&](const char* method, const char* pattern, http::Permission needs,
                       http::Response (*handler)(const PoolServices&, const http::Call&)) {
    http::Route route{method, pattern, needs, std::bind_front(handler, services)};
    if (needs == http::Permission::write) {
      route.parameters = {"dryRun", "for", "guard", "reason", "persist"};
    }
    router.add(std::move(route));
  };
  add("GET", "/api/v1/pools", http::Permission::read, list_pools);
  add("GET", "/api/v1/pools/{name}", http::Permission::read, get_pool);
  add("PATCH", "/api/v1/pools/{name}", http::Permission::write, patch_pool);
  add("GET", "/api/v1/pools/{name}/history", http::Permission::read, get_history);
  add("POST", "/api/v1/pools/{name}/rollback", http::Permission::write, roll_back);
}

}  // namespace dynpool::api
