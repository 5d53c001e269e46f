#include "api/openapi.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <string_view>
#include <vector>

#include "api/schema.hpp"
#include "support/text.hpp"

namespace dynpool::api {
namespace {

using json::Json;

/// What the router does not know of a route.
struct RouteDescription {
  std::string_view route;
  std::string_view id;
  std::string_view summary;
  /// Components. With no reply, it answers in plain text.
  std::string_view reply{};
  std::string_view body{};
};

constexpr auto route_descriptions = std::to_array<RouteDescription>({
    {"GET /healthz", "getHealth", "Say ok, whatever the load"},
    {"GET /metrics", "getMetrics", "Get the metrics for Prometheus"},
    {"GET /api/v1/pools", "listPools", "List the pools", "Pools"},
    {"GET /api/v1/pools/{name}", "getPool", "Get a pool", "Pool"},
    {"PATCH /api/v1/pools/{name}", "changePool",
     "Override settings, all or none; null takes an override away", "ChangedPool", "SettingsPatch"},
    {"GET /api/v1/pools/{name}/history", "getHistory", "List changes, newest first", "History"},
    {"POST /api/v1/pools/{name}/rollback", "rollBack", "Restore a version", "ChangedPool",
     "Rollback"},
    {"GET /api/v1/pools/{name}/samples", "getSamples", "Get the last minutes", "Samples"},
    {"GET /api/v1/pools/{name}/workers", "getWorkers", "See what each thread runs", "Workers"},
    {"GET /api/v1/pools/{name}/advice", "getAdvice", "Learn what is wrong", "Advice"},
    {"POST /api/v1/pools/{name}/silence", "silence", "Silence alerts for a time", "Silences"},
    {"DELETE /api/v1/pools/{name}/silence", "endSilence", "End a silence", "Silences"},
    {"GET /api/v1/alerts", "listAlerts", "List alerts and silences", "Alerts"},
    {"POST /api/v1/alerts/test", "testChannels", "Send a test notice", "Deliveries"},
    {"GET /api/v1/openapi.json", "getOpenApi", "Get this document", "OpenApi"},
});

Json query_parameter_schemas() {
  return {
      {"alert", schema::named("AlertName")},
      {"dryRun", schema::type("boolean", "Answer as the change would, and change nothing.")},
      {"for", schema::duration("End by itself after this long. A silence must have it.")},
      {"guard", schema::duration("Watch for this long, and revert if things get worse.")},
      {"last", schema::duration("How far to look back.")},
      {"persist", schema::type("boolean", "If false, leave the state file alone.")},
      {"reason", schema::type("string", "Why, for those who come later.")},
  };
}

Json parameters_of(const http::Route& route, const RouteDescription& description) {
  Json list = Json::array();
  const auto add = [&](std::string_view name, std::string_view place, const Json& shape) {
    list.push_back(
        {{"name", name}, {"in", place}, {"required", place == "path"}, {"schema", shape}});
  };
  if (route.pattern.find("{name}") != std::string::npos) {
    add("name", "path", schema::type("string", "The pool's name."));
  }
  const Json shapes = query_parameter_schemas();
  for (const std::string& name : route.parameters) add(name, "query", shapes.at(name));
  if (description.reply == "ChangedPool") {
    add("If-Match", "header",
        schema::type("string", "Refuse unless the pool still has this ETag."));
  }
  return list;
}

Json content_of(const char* media_type, const Json& shape) {
  return {{media_type, {{"schema", shape}}}};
}

Json responses_of(const RouteDescription& description) {
  Json success{{"description", "Done."}};
  success["content"] = description.reply.empty()
                           ? content_of("text/plain", schema::type("string"))
                           : content_of("application/json", schema::named(description.reply));
  if (description.reply == "Pool" || description.reply == "ChangedPool") {
    success["headers"]["ETag"]["schema"] = schema::type("string", "For If-Match.");
  }
  return {{"200", success}, {"default", {{"$ref", "#/components/responses/Problem"}}}};
}

Json operation_of(const http::Route& route, const RouteDescription& description) {
  Json operation{{"operationId", description.id}, {"summary", description.summary}};
  Json& security = operation["security"] = Json::array();
  if (route.needs != http::Permission::open) security.push_back({{"token", Json::array()}});
  if (route.needs == http::Permission::read) security.push_back(Json::object());
  operation["parameters"] = parameters_of(route, description);
  if (!description.body.empty()) {
    operation["requestBody"] = {
        {"required", route.method == "PATCH"},
        {"content", content_of("application/json", schema::named(description.body))}};
  }
  operation["responses"] = responses_of(description);
  return operation;
}

Json openapi_document(const std::vector<http::Route>& routes) {
  Json document{{"openapi", "3.1.0"}, {"info", {{"title", "dynpool"}, {"version", "1"}}}};
  for (const http::Route& route : routes) {
    const auto* description = std::ranges::find(
        route_descriptions, route.method + ' ' + route.pattern, &RouteDescription::route);
    if (description == route_descriptions.end()) continue;  // The console's files.
    document["paths"][route.pattern][support::lowercase(route.method)] =
        operation_of(route, *description);
  }
  Json& components = document["components"];
  components["securitySchemes"]["token"] = {
      {"type", "http"},
      {"scheme", "bearer"},
      {"description", "Needed for every write, and for reads beyond loopback."}};
  components["responses"]["Problem"] = {
      {"description",
       "400 unreadable, 401 or 403 token, 404, 412 stale ETag, 413 too large, 422 readable but "
       "invalid, 507 not stored."},
      {"content", content_of("application/problem+json", schema::named("Problem"))}};
  components["schemas"] = schema::components();
  return document;
}

}  // namespace

void add_openapi_route(http::Router& router) {
  http::Route route{"GET", "/api/v1/openapi.json", http::Permission::read};
  std::vector<http::Route> routes = router.routes();
  routes.push_back(route);
  route.handler = [routes = std::move(routes)](const http::Call&) {
    return http::Response{.body = json::dump(openapi_document(routes))};
  };
  router.add(std::move(route));
}

}  // namespace dynpool::api
