#include <gmock/gmock.h>

#include <atomic>
#include <future>

#include "support/captured_log.hpp"
#include "support/log.hpp"
#include "support/service_thread.hpp"
#include "support/text.hpp"

namespace dynpool::test {
namespace {

TEST(AdminLog, UsersTextCannotForgeALineOrDriveATerminal) {
  const CapturedLog log;
  support::log_warning("by {}", "a\nerror: \x1b[2J {} %v \xff \xc2\x9b \xed\xa0\x80 订单");
  EXPECT_EQ(log.text(), R"(warning: by a\x0aerror: \x1b[2J {} %v \xff \xc2\x9b \xed\xa0\x80 订单)"
                        "\n");
}

TEST(AdminText, IsShortenedBetweenCharacters) {
  EXPECT_EQ(support::shorten("订单池", 9), "订单池");
  EXPECT_EQ(support::shorten("订单池", 8), "订...");
}

TEST(AdminText, TimesAreRfc3339InUtc) {
  const std::chrono::system_clock::time_point time{std::chrono::milliseconds{1'700'000'000'025}};
  EXPECT_EQ(support::format_time(time), "2023-11-14T22:13:20.025Z");
}

TEST(ServiceThread, LogsWhatItsBodyThrows) {
  const CapturedLog log;
  const support::ServiceThread thread{
      "name", [](const std::stop_token&) { throw std::runtime_error{"oops"}; }};
  EXPECT_TRUE(log.shows("thread name has ended: oops"));
}

TEST(ServiceThread, MayBeDestroyedByItsOwnBody) {
  std::promise<void> assigned;
  std::atomic<bool> survived = false;
  support::ServiceThread thread;
  thread = {"name", [&, ready = assigned.get_future().share()](const std::stop_token&) {
              ready.wait();
              thread = {};
              survived = true;
            }};
  assigned.set_value();
  EXPECT_TRUE(eventually([&] { return survived.load(); }));
}

}  // namespace
}  // namespace dynpool::test
