// The API as a whole: its OpenAPI document, and who may use each route in it.

#include <gmock/gmock.h>

#include <future>
#include <nlohmann/json.hpp>
#include <set>

#include "control/runtime.hpp"
#include "dynpool/admin_server.hpp"
#include "dynpool/pool.hpp"
#include "http/client.hpp"
#include "json/json.hpp"
#include "support/child_process.hpp"
#include "support/paths.hpp"
#include "support/receiver.hpp"
#include "support/text.hpp"

namespace dynpool::test {
namespace {

class ApiContract : public testing::Test {
 protected:
  std::string config() const {
    return R"({"alerts": {"channels": [{"type": "webhook", "url": ")" + refusing.url() + R"("}]},
      "tokens": [{"name": "owner", "token": "owner", "role": "write", "pools": ["orders"]},
                 {"name": "other", "token": "other", "role": "write", "pools": ["mail"]},
                 {"name": "reader", "token": "reader", "role": "read"}]})";
  }

  http::Response send(const std::string& method, std::string path, const std::string& token,
                      const std::string& body = {}) const {
    if (const std::size_t at = path.find("{name}"); at != std::string::npos)
      path.replace(at, 6, "orders");
    http::ClientRequest request{.method = method,
                                .url = http::Url::parse(admin.url() + path),
                                .body = body,
                                .timeout = patience};
    if (!token.empty()) request.headers["Authorization"] = "Bearer " + token;
    return http::fetch(request);
  }

  json::Json get(const std::string& path) const { return json::parse(send("GET", path, "").body); }

  /// Makes a request, and keeps it for the validator.
  void record(int status, const std::string& method, const std::string& target,
              const std::string& body = {}) {
    const http::Response response = send(method, target, status == 401 ? "" : "admin", body);
    EXPECT_EQ(response.status, status) << method << ' ' << target << ": " << response.body;
    const std::string type = response.content_type.substr(0, response.content_type.find(';'));
    json::Json exchange{
        {"method", support::lowercase(method)},
        {"path", target.substr(0, target.find('?'))},
        {"status", response.status},
        {"type", type},
        {"reply", type.ends_with("json") ? json::parse(response.body) : json::Json(response.body)}};
    if (!body.empty()) exchange["request"] = json::parse(body);
    exchanges.push_back(std::move(exchange));
  }

  /// Every route under /api, as the server has it.
  std::vector<http::Route> api_routes() {
    control::Runtime runtime{{.registry = &registry_without_pools}, ""};
    http::Router router{runtime.access()};
    runtime.add_routes(router);
    return router.routes();
  }

  Finished validate(const json::Json& document) const {
    return run({"node", source_path("tests/system/openapi_check.mjs")},
               {.input = json::dump({{"document", document}, {"exchanges", exchanges}})});
  }

  const std::string pool = "/api/v1/pools/{name}";
  Receiver refusing{{{.status = 404}}};
  TempDir folder;
  Registry registry;
  Registry registry_without_pools;
  Pool orders{"orders", {.max_pool_size = 1, .queue_capacity = 1}, {.registry = &registry}};
  Pool mail{"mail", {}, {.registry = &registry}};
  AdminServer admin{{.port = 0,
                     .token = "admin",
                     .config_file = folder.write("dynpool.json", config()),
                     .registry = &registry}};
  json::Json exchanges = json::Json::array();
};

TEST_F(ApiContract, TheDocumentHasEveryRoute) {
  std::set<std::string> served{"get /healthz", "get /metrics"};
  for (const http::Route& route : api_routes())
    served.insert(support::lowercase(route.method) + ' ' + route.pattern);
  std::set<std::string> described;
  const json::Json paths = get("/api/v1/openapi.json").at("paths");
  for (const auto& path : paths.items()) {
    for (const auto& operation : path.value().items())
      described.insert(operation.key() + ' ' + path.key());
  }
  EXPECT_EQ(described, served);
}

TEST_F(ApiContract, TheDocumentIsValidAndRealExchangesAgreeWithIt) {
  // Trouble, so that the lists in the replies have something in them.
  orders.submit({.name = "price"}, [] {}).get();
  std::promise<void> release;
  const auto wait = [released = release.get_future().share()] { released.wait(); };
  orders.post({.name = "price"}, wait);
  orders.post(wait);
  ASSERT_FALSE(orders.try_post(wait));
  ASSERT_TRUE(eventually([&] { return !get("/api/v1/alerts").at("alerts").empty(); }));
  ASSERT_TRUE(eventually([&] { return !get(pool + "/samples").at("samples").empty(); }));

  record(200, "PATCH", pool + "?dryRun=true", json::dump(get(pool).at("settings")));
  record(200, "PATCH", pool + "?for=1h&reason=test", R"({"maxPoolSize": 64, "queueCapacity": 100000,
      "keepAlive": null, "autoTune": false, "alerts.taskStuck.threshold": "1m30s"})");
  record(200, "POST", pool + "/rollback", R"({"version": 1})");
  record(200, "PATCH", pool + "?guard=10m", R"({"keepAlive": "5s"})");
  record(200, "POST", pool + "/silence?for=1h&alert=TasksRejected");
  for (const std::string& path :
       {pool, pool + "/history", pool + "/samples?last=1m", pool + "/workers", pool + "/advice"}) {
    record(200, "GET", path);
  }
  for (const char* path :
       {"/healthz", "/metrics", "/api/v1/pools", "/api/v1/alerts", "/api/v1/openapi.json"}) {
    record(200, "GET", path);
  }
  record(200, "DELETE", pool + "/silence");
  record(200, "POST", "/api/v1/alerts/test");
  record(401, "PATCH", pool, "{}");
  for (const char* body :
       {R"({"maxPoolSize": 0})", R"({"maxPoolSzie": 2})", R"({"keepAlive": "soon"})",
        R"({"rejection": "no"})", R"({"alerts": {"queueSaturated": {"threshold": 2}}})"}) {
    record(422, "PATCH", pool, body);
  }

  json::Json document = get("/api/v1/openapi.json");
  const Finished verdict = validate(document);
  EXPECT_EQ(verdict.out + verdict.err, "");
  EXPECT_EQ(verdict.status, 0);

  document["components"]["schemas"]["Worker"]["properties"].erase("task");
  EXPECT_THAT(validate(document).out, testing::HasSubstr("workers 200")) << "the check must bite";
}

TEST_F(ApiContract, EveryRouteThatIsNotAGetRefusesAnyTokenButTheRightOne) {
  const std::string body = R"({"maxPoolSize": 9})";
  std::vector<http::Route> writes = api_routes();
  std::erase_if(writes, [](const http::Route& route) { return route.method == "GET"; });
  ASSERT_GE(writes.size(), 5);
  for (const http::Route& route : writes) {
    const auto status_with = [&](const std::string& token) {
      return send(route.method, route.pattern, token, body).status;
    };
    EXPECT_THAT((std::vector{status_with(""), status_with("wrong"), status_with("reader"),
                             status_with("other")}),
                testing::ElementsAre(401, 401, 403, 403))
        << route.method << ' ' << route.pattern;
  }
  EXPECT_EQ(orders.settings().max_pool_size, 1);

  EXPECT_EQ(send("PATCH", pool, "owner", body).status, 200);
  EXPECT_EQ(get(pool + "/history").at("history").at(0).at("actor"), "owner");
}

TEST_F(ApiContract, NoReadShowsAPoolToAnotherPoolsToken) {
  ASSERT_EQ(send("POST", pool + "/silence?for=1h", "owner").status, 200);
  for (const http::Route& route : api_routes()) {
    if (route.method != "GET") continue;
    const http::Response response = send("GET", route.pattern, "other");
    EXPECT_EQ(response.status, route.pattern.starts_with(pool) ? 403 : 200) << route.pattern;
    EXPECT_THAT(response.body, testing::Not(testing::HasSubstr("orders"))) << route.pattern;
  }
}

}  // namespace
}  // namespace dynpool::test
