#include <gmock/gmock.h>

#include <csignal>
#include <future>

#include "admin/http_test_server.hpp"
#include "support/free_port.hpp"

namespace dynpool::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST(Url, SplitsAnAddress) {
  EXPECT_EQ(http::Url::parse("HTTPS://Hooks.example/a/b?c=%2F#d"),
            (http::Url{true, "hooks.example", 443, "/a/b?c=%2F"}));
  EXPECT_EQ(http::Url::parse("http://u:p%40@[fe80::a]:81"),
            (http::Url{false, "fe80::a", 81, "", "u:p@"}));
  EXPECT_EQ(http::Url::parse("http://[::1]").authority(), "[::1]:80");
}

TEST(Url, JoinsPathsAndParameters) {
  EXPECT_EQ((http::Url::parse("http://h") / "/x").target, "/x");
  EXPECT_EQ((http::Url::parse("http://h/base/?k=v") / "/x").target, "/base/x?k=v");
  EXPECT_EQ(http::Url::parse("http://h/").with_query("a", "+ /").with_query("b", "é").target,
            "/?a=%2B%20%2F&b=%C3%A9");
}

TEST(Url, RefusesWhatIsNotOneWithoutRepeatingIt) {
  for (const char* text : {"hush:80", "http", "ftp://hush", "http://", "http://hush:0",
                           "http://hush:65536", "http://hush:", "http://[hush]", "http://::1/hush",
                           "http://hush/a b", "http://hush/\r\nX:y", "http://%@hush"}) {
    EXPECT_THAT([&] { http::Url::parse(text); },
                testing::ThrowsMessage<std::invalid_argument>(Not(HasSubstr("hush"))))
        << text;
  }
}

/// The test plays the server, byte by byte.
class HttpClient : public testing::Test {
 protected:
  RawSocket start() {
    response =
        std::async(std::launch::async, [this] { return http::fetch(request, stop.get_token()); });
    return RawSocket::accept(listener);
  }

  std::string error() {
    try {
      return "none, but HTTP " + std::to_string(response.get().status);
    } catch (const http::ClientError& failure) {
      return failure.what();
    }
  }

  /// The error that comes of a response that starts so and never ends.
  std::string error_of_endless(std::string_view beginning, std::string_view piece) {
    const RawSocket server = start();
    for (bool open = server.send(beginning); open;) open = server.send(piece);
    return error();
  }

  http::Listener listener{"127.0.0.1", 0};
  http::ClientRequest request{.url = {.host = "127.0.0.1", .port = listener.port()},
                              .timeout = Duration::max()};
  std::stop_source stop;
  std::future<http::Response> response;
};

TEST_F(HttpClient, SendsTheAddressAsWrittenAndReturnsAnyStatus) {
  request.url =
      http::Url::parse("http://u:p@localhost:" + std::to_string(listener.port()) + "/a+b?c=%2B%3D");
  const RawSocket server = start();
  EXPECT_THAT(server.read(), AllOf(StartsWith("GET /a+b?c=%2B%3D HTTP/1.1\r\n"),
                                   HasSubstr("Host: " + request.url.authority() + "\r\n"),
                                   HasSubstr("Authorization: Basic dTpw\r\n")));
  server.send("HTTP/1.1 302 Found\r\nLocation: /there\r\nContent-Length: 2\r\n\r\nno");
  const http::Response moved = response.get();
  EXPECT_EQ(moved.status, 302);
  EXPECT_EQ(moved.headers.at("location"), "/there");
  EXPECT_EQ(moved.body, "no");
}

TEST_F(HttpClient, CarriesLargeBodiesBothWays) {
  const EchoServer server;
  const std::string body(60'000, 'x');
  EXPECT_EQ(
      http::fetch({.method = "PATCH", .url = http::Url::parse(server.url("/echo")), .body = body})
          .body,
      body);
  EXPECT_EQ(
      http::fetch({.url = http::Url::parse(server.url("/big")), .timeout = patience}).body.size(),
      EchoServer::big_bytes);
}

TEST_F(HttpClient, NamesARefusedConnection) {
  request.url.port = free_port();
  EXPECT_THAT([&] { http::fetch(request); },
              testing::ThrowsMessage<http::ClientError>(
                  testing::StrEq("cannot connect: Connection refused")));
}

TEST_F(HttpClient, TheTimeoutIsForTheWholeRequest) {
  request.timeout = std::chrono::milliseconds{200};
  const RawSocket server = start();
  server.send("HTTP/1.1 200 OK\r\n\r\n");
  ASSERT_TRUE(eventually([&] { return !server.send("."); }));
  EXPECT_EQ(error(), "timed out after 200ms");
}

TEST_F(HttpClient, NoticesAStreamThatFallsSilent) {
  request.idle_timeout = std::chrono::milliseconds{50};
  const RawSocket server = start();
  EXPECT_EQ(error(), "nothing was heard for 50ms");
}

TEST_F(HttpClient, StopsBeforeOrDuringARequestOrAHandshake) {
  for (const bool tls : {false, true}) {
    stop = {};
    request.url.tls = tls;
    const RawSocket server = start();
    server.read();
    stop.request_stop();
    EXPECT_EQ(error(), "stopped");
  }
  EXPECT_THROW(http::fetch(request, stop.get_token()), http::ClientError);
}

TEST_F(HttpClient, StreamsPiecesAsTheyComeUntilTheReceiverHasHadEnough) {
  std::promise<std::string> first;
  request.receiver = [&](std::string_view piece) {
    if (piece == "end") return false;
    first.set_value(std::string{piece});
    return true;
  };
  const RawSocket server = start();
  server.send("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\none\r\n");
  EXPECT_EQ(first.get_future().get(), "one");
  server.send("3\r\nend\r\n");
  EXPECT_EQ(response.get().status, 200);
}

TEST_F(HttpClient, NoPartOfAResponseIsUnbounded) {
  request.max_response_bytes = 100'000;
  const std::string filler(1000, '1');
  EXPECT_THAT(error_of_endless("HTTP/1.1 200 OK\r\n\r\n", filler), HasSubstr("100000 bytes"));
  EXPECT_THAT(error_of_endless("HTTP/1.1 200 ", filler), HasSubstr("status line is too long"));
  EXPECT_THAT(error_of_endless("HTTP/1.1 200 OK\r\n", "A: " + filler + "\r\n"),
              HasSubstr("head is too long"));
  EXPECT_THAT(error_of_endless("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n", filler),
              Not(StartsWith("none")));
}

TEST_F(HttpClient, ATruncatedResponseIsAnError) {
  {
    const RawSocket server = start();
    server.read();
    server.send("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf");
  }
  EXPECT_THAT(error(), HasSubstr("cut short"));
}

TEST_F(HttpClient, PassesOverTrailers) {
  const RawSocket server = start();
  server.send("HTTP/1.1 400 No\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nwhy\r\n0\r\nA: b\r\n\r\n");
  EXPECT_EQ(response.get().body, "why");
}

TEST_F(HttpClient, AServerThatHangsUpRaisesNoSigpipe) {
  std::signal(SIGPIPE, SIG_DFL);
  request.method = "POST";
  request.body.assign(EchoServer::big_bytes, 'x');
  start();
  EXPECT_THAT(error(), StartsWith("cannot send"));
}

}  // namespace
}  // namespace dynpool::test
