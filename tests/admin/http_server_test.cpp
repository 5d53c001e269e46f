#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <map>
#include <optional>

#include "admin/http_test_server.hpp"
#include "support/child_process.hpp"
#include "support/temp_dir.hpp"

namespace dynpool::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// /proc's status page of each thread that dynpool has started, by thread id.
std::map<std::string, std::string> service_thread_statuses() {
  std::map<std::string, std::string> statuses;
  for (const auto& task : std::filesystem::directory_iterator{"/proc/self/task"}) {
    const std::string status = read_file(task.path() / "status");
    if (status.starts_with("Name:\tdynpool-")) statuses[task.path().filename()] = status;
  }
  return statuses;
}

std::string status_field(const std::string& status, const std::string& name) {
  const std::size_t start = status.find('\n' + name + ":\t") + name.size() + 3;
  return status.substr(start, status.find('\n', start) - start);
}

TEST(HttpServer, TakesAPlainCurlPatchOfAnySizeWithinTheLimit) {
  const EchoServer server;
  const std::string body = R"({"note":")" + std::string(20'000, 'x') + "\"}";
  EXPECT_EQ(
      run({"curl", "-s", "--noproxy", "*", "-X", "PATCH", "-d", body, server.url("/echo")}).out,
      body);
}

TEST(HttpServer, TakesARequestWithNoLengthAsHavingNoBody) {
  EXPECT_THAT(EchoServer{}.answer("PATCH /echo HTTP/1.1\r\n\r\n"), StartsWith("HTTP/1.1 200"));
}

TEST(HttpServer, DecodesAParameterWhole) {
  EXPECT_THAT(EchoServer{}.answer("PATCH /echo?a=1&reason=p99=2s?+caf%C3%A9&b HTTP/1.1\r\n\r\n"),
              EndsWith("\r\n\r\np99=2s? café"));
}

TEST(HttpServer, TellsAWaitingClientToContinue) {
  const EchoServer server;
  const RawSocket client{server.port()};
  client.send("PATCH /echo HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n");
  EXPECT_EQ(client.read(), "HTTP/1.1 100 Continue\r\n\r\n");
  client.send("hi");
  EXPECT_THAT(client.read_to_end(), EndsWith("\r\n\r\nhi"));
}

TEST(HttpServer, AnswersHeadWithoutABody) {
  EXPECT_THAT(
      EchoServer{}.answer("HEAD /private HTTP/1.1\r\nHost: localhost\r\n\r\n"),
      AllOf(StartsWith("HTTP/1.1 200"), HasSubstr("Content-Length: 4\r\n"), EndsWith("\r\n\r\n")));
}

TEST(HttpServer, NeverAnswersInBrotli) {
  EXPECT_THAT(EchoServer{}.answer(
                  "GET /private HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: br\r\n\r\n"),
              EndsWith("\r\n\r\nseen"));
}

TEST(HttpServer, GrantsNothingToOtherOrigins) {
  const EchoServer server;
  for (const std::string method : {"OPTIONS", "PATCH"}) {
    EXPECT_THAT(server.answer(method + " /echo HTTP/1.1\r\nOrigin: http://other.example\r\n\r\n"),
                AllOf(Not(HasSubstr("Access-Control")),
                      HasSubstr("Cross-Origin-Resource-Policy: same-origin"),
                      HasSubstr("X-Content-Type-Options: nosniff")));
  }
}

TEST(HttpServer, DoesNotTakeAMissingHostForLoopback) {
  EXPECT_THAT(EchoServer{}.answer("GET /private HTTP/1.0\r\n\r\n"), StartsWith("HTTP/1.1 403"));
}

TEST(HttpServer, NamesATakenPort) {
  const EchoServer first;
  EXPECT_THAT([&] { const EchoServer second{{.port = first.port()}}; },
              testing::ThrowsMessage<std::runtime_error>(
                  "cannot listen on 127.0.0.1:" + std::to_string(first.port()) +
                  ": Address already in use"));
  EXPECT_THAT([] { const EchoServer server{{.port = 65536}}; },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("from 0 to 65535")));
}

TEST(HttpServer, CanBeRestartedOnItsPortAtOnce) {
  std::optional<EchoServer> server{std::in_place};
  const int port = server->port();
  ASSERT_TRUE(server->takes_a_patch());
  server.emplace(http::ServerOptions{.host = "localhost", .port = port});
  EXPECT_TRUE(server->takes_a_patch());
}

TEST(HttpServer, WaitsForNoClientWhenItStops) {
  std::optional<EchoServer> server{http::ServerOptions{.timeout = Duration::max()}};
  const RawSocket idle{server->port()};
  const RawSocket not_reading{server->port()};
  not_reading.send("GET /big HTTP/1.1\r\n\r\n");
  ASSERT_THAT(not_reading.read(), StartsWith("HTTP/1.1 200"));
  server.reset();
  EXPECT_EQ(idle.read_to_end(), "");
}

TEST(HttpServer, LeavesSigpipeAloneAndSurvivesAClientThatHangsUp) {
  // The library is first used while the program loads, so a change would show from the start.
  EXPECT_EQ(std::signal(SIGPIPE, SIG_DFL), SIG_DFL);
  const EchoServer server;
  RawSocket{server.port()}.send("GET /big HTTP/1.1\r\n\r\n");
  EXPECT_TRUE(server.takes_a_patch());
  EXPECT_EQ(std::signal(SIGPIPE, SIG_DFL), SIG_DFL);
}

TEST(HttpServer, ItsThreadsTakeNoSignalsAndSleepWhileIdle) {
  const EchoServer server;
  ASSERT_TRUE(eventually([] { return service_thread_statuses().size() == 5; }));
  for (const auto& [id, status] : service_thread_statuses()) {
    const auto blocked = std::stoull(status_field(status, "SigBlk"), nullptr, 16);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGCHLD}) {
      EXPECT_TRUE((blocked >> (signal - 1)) & 1U) << signal;
    }
  }
  const auto switches = [] {
    std::string all;
    for (const auto& [id, status] : service_thread_statuses()) {
      all += status_field(status, "State") + status_field(status, "voluntary_ctxt_switches");
    }
    return all;
  };
  EXPECT_TRUE(eventually([&] {
    const std::string before = switches();
    return !eventually([&] { return switches() != before; }, std::chrono::milliseconds{300});
  }));
}

TEST(HttpServer, ItsDestructorReturnsInAForkedChildAndSparesTheParent) {
  std::optional<EchoServer> server{std::in_place};
  const pid_t child = check_call(fork(), "fork");
  if (child == 0) {
    server.reset();
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(server->takes_a_patch());
}

}  // namespace
}  // namespace dynpool::test
