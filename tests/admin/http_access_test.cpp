#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <cstdlib>

#include "dynpool/errors.hpp"
#include "http/credentials.hpp"
#include "http/problem.hpp"
#include "http/router.hpp"
#include "json/node.hpp"
#include "support/captured_log.hpp"
#include "support/temp_dir.hpp"

namespace dynpool::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class HttpRouting : public testing::Test {
 protected:
  HttpRouting() {
    const auto who = [](const http::Call& call) {
      return http::Response{.body = call.caller.actor + "@" + call.pool};
    };
    router.add({"GET", "/open", http::Permission::open, who});
    router.add({"GET", "/pools/{name}", http::Permission::read, who});
    router.add({"PATCH", "/pools/{name}", http::Permission::write, who, {"dryRun"}});
    router.add({"POST", "/pools/{name}/undo", http::Permission::write, who});
    router.add({"POST", "/all", http::Permission::write, who});
    access.set_tokens({{"ops", "ops-secret"},
                       {"viewer", "viewer-secret", http::Permission::read},
                       {"shop", "shop-secret", http::Permission::write, {"orders"}}});
  }

  http::Response read(http::Fields headers, bool on_loopback = true) const {
    return router.answer({.path = "/pools/orders", .headers = std::move(headers)}, on_loopback);
  }

  http::Response send(const std::string& method, const std::string& path,
                      const std::string& token) const {
    return router.answer(
        {.method = method, .path = path, .headers = {{"authorization", "bEaReR " + token}}});
  }

  template <class Error>
  http::Response answer_to(const Error& error) const {
    http::Router failing{access};
    failing.add({"GET", "/", http::Permission::open,
                 [&](const http::Call&) -> http::Response { throw error; }});
    return failing.answer({});
  }

  http::Access access;
  http::Router router{access};
};

TEST_F(HttpRouting, TellsTheHandlerThePoolAndTheActor) {
  EXPECT_EQ(send("PATCH", "/pools/orders", "ops-secret").body, "ops@orders");
  EXPECT_EQ(send("POST", "/pools/a.b/undo", "ops-secret").body, "ops@a.b");
}

TEST_F(HttpRouting, MatchesWholeSegmentsOnly) {
  for (const char* path :
       {"/pools", "/pools/", "/pools//undo", "/pools/a/b", "/pools/a/undo/", "/op"}) {
    EXPECT_EQ(send("POST", path, "ops-secret").status, 404) << path;
  }
}

TEST_F(HttpRouting, ListsTheMethodsOfAPath) {
  const http::Response response = send("PUT", "/pools/orders", "ops-secret");
  EXPECT_EQ(response.status, 405);
  EXPECT_EQ(response.headers.at("Allow"), "GET, PATCH");
}

TEST_F(HttpRouting, RefusesAMisspeltParameter) {
  const http::Response response = router.answer(
      {"PATCH", "/pools/orders", {{"dryrun", "true"}}, {{"authorization", "Bearer ops-secret"}}});
  EXPECT_EQ(response.status, 400);
  EXPECT_THAT(response.body, HasSubstr("dryRun"));
  EXPECT_EQ(router.answer({.path = "/open", .query = {{"anything", ""}}}).status, 200);
}

TEST_F(HttpRouting, TurnsErrorsIntoProblemDocuments) {
  const http::Response response = answer_to(json::Invalid{"a.b", "is odd"});
  EXPECT_EQ(response.content_type, "application/problem+json");
  EXPECT_EQ(json::parse(response.body), json::parse(R"({"type": "about:blank",
      "title": "Unprocessable Content", "status": 422, "detail": "a.b is odd", "field": "a.b"})"));
  EXPECT_EQ(answer_to(InvalidSettings{"maxPoolSize", "is odd"}).status, 422);
  EXPECT_EQ(answer_to(json::Unreadable{"no"}).status, 400);
  EXPECT_EQ(answer_to(StaleVersion{1, 2}).status, 412);
}

TEST_F(HttpRouting, KeepsAnUnexpectedErrorForTheLog) {
  const CapturedLog log;
  const http::Response response = answer_to(std::logic_error{"inner workings"});
  EXPECT_EQ(response.status, 500);
  EXPECT_THAT(response.body, Not(HasSubstr("inner workings")));
  EXPECT_THAT(log.text(), HasSubstr("inner workings"));
}

TEST_F(HttpRouting, OnlyTheWholeSecretWillDo) {
  for (const std::string& token : {std::string{}, std::string{"ops-secre"},
                                   std::string{"ops-secrets"}, std::string(5000, 'x')}) {
    const http::Response response = send("PATCH", "/pools/orders", token);
    EXPECT_EQ(response.status, 401);
    EXPECT_EQ(response.headers.at("WWW-Authenticate"), "Bearer");
    EXPECT_THAT(response.body, Not(HasSubstr("secre")));
  }
}

TEST_F(HttpRouting, ATokenKeepsToItsRoleAndItsPools) {
  EXPECT_EQ(send("GET", "/pools/orders", "viewer-secret").status, 200);
  EXPECT_EQ(send("PATCH", "/pools/orders", "viewer-secret").status, 403);
  EXPECT_EQ(send("PATCH", "/pools/orders", "shop-secret").status, 200);
  EXPECT_EQ(send("PATCH", "/pools/mail", "shop-secret").status, 403);
  EXPECT_EQ(send("GET", "/pools/mail", "shop-secret").status, 403);
  EXPECT_EQ(send("POST", "/all", "shop-secret").status, 403);
}

TEST_F(HttpRouting, ReadsNeedNoTokenOnlyOnLoopbackByBindAndByHost) {
  for (const char* host :
       {"localhost", "LocalHost:8464", "127.0.0.1:80", "127.1.2.3", "[::1]:8464"}) {
    EXPECT_EQ(read({{"host", host}}).status, 200) << host;
    EXPECT_EQ(read({{"host", host}}, false).status, 401) << host;
  }
  for (const char* host :
       {"", "other.example", "localhost.other.example", "127.0.0.1.other.example",
        "other.example@localhost", "localhost, other.example"}) {
    EXPECT_EQ(read({{"host", host}}).status, 401) << host;
  }
  EXPECT_EQ(read({{"host", "localhost"}, {"x-forwarded-for", "192.0.2.1"}}).status, 401);
  EXPECT_EQ(read({{"host", "pod"}, {"authorization", "Bearer viewer-secret"}}, false).status, 200);
  EXPECT_EQ(router.answer({.path = "/open", .headers = {{"host", "pod"}}}, false).status, 200);
}

TEST_F(HttpRouting, APageOnAnotherOriginIsRefusedEvenWithAToken) {
  const auto status_with = [&](http::Fields headers) {
    headers.insert({{"host", "localhost:8464"}, {"authorization", "Bearer ops-secret"}});
    return router.answer({.method = "PATCH", .path = "/pools/orders", .headers = headers}).status;
  };
  EXPECT_EQ(status_with({{"origin", "http://localhost:8464"}}), 200);
  EXPECT_EQ(status_with({{"origin", "https://proxy.example"}, {"sec-fetch-site", "same-origin"}}),
            200);
  EXPECT_EQ(status_with({{"origin", "http://localhost:3000"}}), 403);
  EXPECT_EQ(status_with({{"origin", "null"}}), 403);
  EXPECT_EQ(status_with({{"sec-fetch-site", "same-site"}}), 403);
  EXPECT_EQ(read({{"host", "localhost"}, {"sec-fetch-site", "cross-site"}}).status, 403);
}

TEST_F(HttpRouting, WithNoTokenSetItIsReadOnlyAndSaysHowToSetOne) {
  access.set_tokens({});
  EXPECT_EQ(read({{"host", "localhost"}}).status, 200);
  EXPECT_EQ(read({{"host", "localhost"}}, false).status, 403);
  for (const char* token : {"", "ops-secret"}) {
    const http::Response response = send("PATCH", "/pools/orders", token);
    EXPECT_EQ(response.status, 403);
    EXPECT_THAT(response.body, HasSubstr("DYNPOOL_TOKEN"));
  }
}

TEST_F(HttpRouting, TokensAreReplacedWholeOrNotAtAll) {
  EXPECT_THROW(access.set_tokens({{"a", "same"}, {"b", "same"}}), std::invalid_argument);
  EXPECT_THROW(access.set_tokens({{"a", "pasted\n"}}), std::invalid_argument);
  EXPECT_EQ(send("POST", "/all", "ops-secret").status, 200);
  access.set_tokens({{"ops", "rotated"}});
  EXPECT_EQ(send("POST", "/all", "ops-secret").status, 401);
  EXPECT_EQ(send("POST", "/all", "rotated").status, 200);
}

std::vector<http::Token> tokens_in(const std::string& text) {
  const json::Json document = json::parse(text);
  return http::read_tokens(json::Node{document, "tokens"}, {});
}

TEST(ConfiguredTokens, ComeFromTheTextTheEnvironmentOrAFileAsPeopleSaveIt) {
  const TempDir folder;
  const std::string file = folder.write("token", "\xef\xbb\xbfthird\r\n");
  setenv("DYNPOOL_TEST_SECRET", "second", 1);
  EXPECT_THAT(tokens_in(R"([{"name": "a", "role": "read", "token": "first"},
      {"name": "b", "role": "write", "token": {"env": "DYNPOOL_TEST_SECRET"}, "pools": ["x"]},
      {"name": "c", "role": "write", "token": {"file": ")" +
                        file + "\"}}]"),
              testing::ElementsAre(http::Token{"a", "first", http::Permission::read},
                                   http::Token{"b", "second", http::Permission::write, {"x"}},
                                   http::Token{"c", "third"}));
}

TEST(ConfiguredTokens, AMistakeIsNamedWithoutQuotingTheSecret) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("token": "hush")", "tokens[0].role is required"},
      {R"("token": "hush", "role": "admin")", "must be one of read, write"},
      {R"("token": "hush", "role": "read", "pools": [])", "pools must not be empty"},
      {R"("token": "hush", "role": "read", "pools": ["*"])", "the name of a pool"},
      {R"("token": "hush\nhush", "role": "read")", "one line"},
      {R"("token": " ", "role": "read")", "is empty"},
      {R"("token": 7, "role": "read")", "must be a string"},
      {R"("token": {"env": "hush"}, "role": "read")", "token.env names a variable that is not set"},
      {R"("token": {"file": "hush"}, "role": "read")", "token.file cannot be read"},
  };
  for (const auto& [rest, message] : cases) {
    EXPECT_THAT([&] { tokens_in(R"([{"name": "a", )" + rest + "}]"); },
                testing::ThrowsMessage<json::Invalid>(
                    testing::AllOf(HasSubstr(message), Not(HasSubstr("hush")))));
  }
}

}  // namespace
}  // namespace dynpool::test
