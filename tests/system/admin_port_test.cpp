#include <gmock/gmock.h>

#include <future>
#include <vector>

#include "dynpool/admin_server.hpp"
#include "dynpool/pool.hpp"
#include "http/client.hpp"
#include "support/raw_socket.hpp"
#include "support/resource_limit.hpp"
#include "support/temp_dir.hpp"

namespace dynpool::test {
namespace {

/// What counts against RLIMIT_DATA now.
rlim_t data_bytes() {
  const std::string status = read_file("/proc/self/status");
  constexpr std::string_view key = "VmData:";
  return std::stoull(status.substr(status.find(key) + key.size())) * 1024;
}

TEST(AdminPort, UnderAMemoryCapAndBadClientsPoolsRunOnAndAWedgedOneCanBeRescued) {
  Registry registry;
  Pool healthy{"healthy", {.max_pool_size = 1}, {.registry = &registry}};
  Pool wedged{"wedged", {.max_pool_size = 1}, {.registry = &registry}};
  const AdminServer admin{{.port = 0, .token = "secret", .registry = &registry}};
  std::promise<void> release;
  wedged.post([released = release.get_future()] { released.wait(); });
  Future<int> stuck_behind = wedged.submit([] { return 1; });
  healthy.prestart();

  const std::string megabyte(std::size_t{1} << 20U, 'x');
  const ResourceLimit descriptors{RLIMIT_NOFILE, 2048};
  const ResourceLimit memory{RLIMIT_DATA, data_bytes() + 48 * megabyte.size()};

  const std::string patch =
      "PATCH /api/v1/pools/wedged HTTP/1.1\r\nAuthorization: Bearer secret\r\n";
  const std::vector<std::pair<std::string, std::string>> beginnings{
      {"GET /", "414"},
      {patch + "Range: bytes=", "431"},
      {patch + "Content-Length: 100000000\r\n\r\n", "413"},
      {patch + "Transfer-Encoding: chunked\r\n\r\nfffffff\r\n", "413"},
      {patch + "Content-Encoding: gzip\r\nContent-Length: 100\r\n\r\n", "415"},
      {patch + "Content-Length: 60000\r\n\r\n" + std::string(60'000, '['), "400"}};
  for (const auto& [beginning, status] : beginnings) {
    const RawSocket client{admin.port()};
    client.send(beginning);
    for (int i = 0; i < 64; ++i) client.send(megabyte);
    EXPECT_THAT(client.read(), testing::StartsWith("HTTP/1.1 " + status));
    EXPECT_EQ(healthy.submit([] { return 1; }).get(), 1);
  }

  std::vector<RawSocket> stalled;
  const std::string nearly_whole =
      patch + "Content-Length: 65536\r\n\r\n" + megabyte.substr(0, 65'000);
  for (int i = 0; i < 1000; ++i) stalled.emplace_back(admin.port()).send(nearly_whole);

  const http::Response rescue =
      http::fetch({.method = "PATCH",
                   .url = http::Url::parse(admin.url()) / "/api/v1/pools/wedged",
                   .headers = {{"Authorization", "Bearer secret"}},
                   .body = R"({"corePoolSize": 2, "maxPoolSize": 2})"});
  ASSERT_EQ(rescue.status, 200);
  EXPECT_EQ(stuck_behind.get(), 1);
}

}  // namespace
}  // namespace dynpool::test
