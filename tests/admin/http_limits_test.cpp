// What a careless or broken client can do to the admin port, and that a change still gets through.

#include <gmock/gmock.h>

#include <algorithm>
#include <span>
#include <vector>

#include "admin/http_test_server.hpp"
#include "http/request_reader.hpp"
#include "support/resource_limit.hpp"

namespace dynpool::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

std::string repeated_text(std::string_view text, std::size_t count) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += text;
  return all;
}

/// No deadline comes to the rescue.
const http::ServerOptions endless_patience{.timeout = Duration::max()};

TEST(HttpLimits, EachBadRequestGetsAProblemThatNamesItsCause) {
  const std::string patch = "PATCH /echo HTTP/1.1\r\n";
  const std::string chunked = patch + "Transfer-Encoding: chunked\r\n\r\n";
  const std::string megabyte(std::size_t{1} << 20U, 'x');
  struct Case {
    std::string request;
    std::string status;
    std::string cause;
  };
  const std::vector<Case> cases{
      {patch + "Content-Length: 1048576\r\n\r\n" + megabyte, "413", "longer than 65536"},
      {patch + "Content-Length: 65537\r\nExpect: 100-continue\r\n\r\n", "413", "the body"},
      {patch + "Content-Length: 99999999999999999999999\r\n\r\n", "413", "the body"},
      {patch + "Content-Length: -1\r\n\r\n", "400", "not a number"},
      {patch + "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab", "400", "not a number"},
      {patch + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", "400", "either"},
      {patch + "Transfer-Encoding: gzip, chunked\r\n\r\n", "400", "either"},
      {patch + "Content-Encoding: gzip\r\nContent-Length: 1\r\n\r\nx", "415", "compressed"},
      {chunked + repeated_text("400\r\n" + megabyte.substr(0, 1024) + "\r\n", 1024), "413",
       "the body"},
      {chunked + "ffffffffffffffff\r\n", "413", "the body"},
      {chunked + "1;" + megabyte, "413", "framing"},
      {chunked + "0\r\n" + repeated_text("A: b\r\n", 20'000), "413", "framing"},
      {chunked + "1\r\nab\r\n", "400", "longer than it says"},
      {patch + "Cookie: " + megabyte, "431", "longer than 16384"},
      {patch + repeated_text("A: b\r\n", 5000), "431", "more than 100 headers"},
      {patch + "A b\r\n\r\n", "400", "Name: value"},
      {patch + "A: b\rc\r\n\r\n", "400", "control character"},
      {"GET /" + megabyte, "414", "the address"},
      {"GET /" + megabyte.substr(0, 256) + " HTTP/1.1\r\n\r\n", "414", "the path"},
      {"GET /?" + megabyte.substr(0, 8000) + " HTTP/1.1\r\n\r\n", "414", "the address"},
      {"GET /?reason=a b HTTP/1.1\r\n\r\n", "400", "%20"},
      {"GET /?a=1&a=2 HTTP/1.1\r\n\r\n", "400", "twice"},
      {"BREW / HTTP/1.1\r\n\r\n", "400", "method"},
      {"PRI * HTTP/2.0\r\n\r\n", "400", "HTTP/1.1"},
      {"\x16\x03\x01", "400", "not TLS"},
  };
  const EchoServer server{endless_patience};
  for (const auto& [request, status, cause] : cases) {
    EXPECT_THAT(server.answer(request),
                AllOf(StartsWith("HTTP/1.1 " + status), HasSubstr("application/problem+json"),
                      HasSubstr(cause)))
        << request.substr(0, 80);
  }
  EXPECT_TRUE(server.takes_a_patch());
}

TEST(HttpLimits, ABodyOfExactlyTheLimitIsTaken) {
  const std::string body(http::max_body_bytes, 'x');
  EXPECT_THAT(EchoServer{}.answer("PATCH /echo HTTP/1.1\r\nContent-Length: 65536\r\n\r\n" + body),
              EndsWith("\r\n" + body));
}

TEST(HttpLimits, RangeIsIgnoredHoweverLong) {
  const std::string range = "Range: bytes=0-0" + repeated_text(",0-0", 3000);
  EXPECT_THAT(EchoServer{}.answer("PATCH /echo?reason=whole HTTP/1.1\r\n" + range + "\r\n\r\n"),
              AllOf(StartsWith("HTTP/1.1 200"), EndsWith("\r\nwhole")));
}

TEST(HttpLimits, AChunkedRequestReadsTheSameWhereverItIsSplit) {
  const std::string_view bytes =
      "\r\nPATCH /a?b HTTP/1.1\nX-Token:  a%41b \r\nTransfer-Encoding: Chunked\r\n\r\n"
      "3;x=y\r\nab\n\r\nA\r\n0\r\n\r\n56789\r\n0\r\nTrailer: t\r\n\r\n";
  for (std::size_t split = 0; split < bytes.size(); ++split) {
    http::RequestReader reader;
    ASSERT_FALSE(reader.feed(bytes.substr(0, split)));
    ASSERT_TRUE(reader.feed(bytes.substr(split)));
    const http::RawRequest request = reader.take_request();
    EXPECT_EQ(request.method + request.target, "PATCH/a?b");
    EXPECT_EQ(request.headers.at("x-token"), "a%41b");
    EXPECT_EQ(request.body, "ab\n0\r\n\r\n56789");
  }
}

TEST(HttpLimits, DrippingBytesDoesNotExtendTheDeadline) {
  const EchoServer server{{.timeout = std::chrono::milliseconds{100}}};
  const RawSocket client{server.port()};
  client.send("GET / HTTP/1.1\r\nX: ");
  ASSERT_TRUE(eventually([&] { return !client.send("x") || !client.is_quiet(); }));
  EXPECT_THAT(client.read(), StartsWith("HTTP/1.1 408"));
}

TEST(HttpLimits, AtTheLimitTheOldestUnfinishedConnectionIsDropped) {
  EchoServer server{{.max_connections = 3, .timeout = Duration::max()}};
  const RawSocket being_handled{server.port()};
  being_handled.send("GET /held HTTP/1.1\r\n\r\n");
  ASSERT_TRUE(eventually([&] { return server.held() == 1; }));
  const RawSocket older{server.port()};
  const RawSocket newer{server.port()};

  EXPECT_TRUE(server.takes_a_patch());
  EXPECT_EQ(older.read_to_end(), "");
  EXPECT_TRUE(newer.is_quiet());
  server.release();
  EXPECT_THAT(being_handled.read_to_end(), EndsWith("released"));
}

TEST(HttpLimits, AThousandStalledConnectionsLockNobodyOut) {
  const ResourceLimit room{RLIMIT_NOFILE, 2048};
  const EchoServer server{endless_patience};
  std::vector<RawSocket> stalled;
  for (int i = 0; i < 1000; ++i) {
    const RawSocket& client = stalled.emplace_back(server.port());
    if (i % 2 == 0) client.send("PATCH /echo HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf");
  }
  EXPECT_TRUE(server.takes_a_patch());
  EXPECT_LE(std::ranges::count_if(stalled, &RawSocket::is_quiet), 128);
}

TEST(HttpLimits, ChangesGetPastAFloodOfSlowReads) {
  const EchoServer server{{.max_connections = 16, .timeout = Duration::max()}};
  std::vector<RawSocket> readers;
  const auto send_reads = [&](int count) {
    while (count-- > 0) readers.emplace_back(server.port()).send("GET /held HTTP/1.1\r\n\r\n");
  };
  send_reads(2);
  ASSERT_TRUE(eventually([&] { return server.held() == 2; })) << "no thread is left to make room";
  send_reads(38);
  EXPECT_THAT(readers.back().read(), StartsWith("HTTP/1.1 503"));
  EXPECT_TRUE(server.takes_a_patch());
}

TEST(HttpLimits, ResponsesThatNobodyReadsDoNotPileUp) {
  const EchoServer server{endless_patience};
  std::vector<RawSocket> readers;
  for (int i = 0; i < 5; ++i) {
    readers.emplace_back(server.port()).send("GET /big HTTP/1.1\r\n\r\n");
    ASSERT_TRUE(eventually([&] { return !readers.back().is_quiet(); }));
  }
  EXPECT_LT(readers.front().read_to_end().size(), EchoServer::big_bytes);
  EXPECT_GT(readers.back().read_to_end().size(), EchoServer::big_bytes);
}

TEST(HttpLimits, AChangeGetsThroughWhenTheProcessHasNoDescriptorLeft) {
  const EchoServer server{endless_patience};
  ASSERT_TRUE(server.takes_a_patch());
  const std::vector<RawSocket> clients(4);
  std::vector<std::string> answers;
  {
    const ResourceLimit limit{RLIMIT_NOFILE, 64};
    std::vector<support::Descriptor> hoard;
    while (hoard.emplace_back(dup(STDERR_FILENO))) {
    }
    clients[0].connect(server.port());  // Stalls, on the descriptor that was in reserve.
    for (const RawSocket& client : std::span{clients}.subspan(1)) {
      client.connect(server.port());
      client.send("PATCH /echo?reason=through HTTP/1.1\r\n\r\n");
      answers.push_back(client.read_to_end());
    }
  }
  EXPECT_THAT(answers, testing::Each(EndsWith("through")));
}

}  // namespace
}  // namespace dynpool::test
