#include <prometheus/collectable.h>
#include <prometheus/exposer.h>
#include <prometheus/metric_family.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "dynpool/collector.hpp"
#include "served_pool.hpp"

namespace dynpool::test {
namespace {

using testing::HasSubstr;

std::string scrape_exposer(const prometheus::Exposer& exposer) {
  return call_api(exposer.GetListeningPorts().at(0), "GET", "/metrics").body;
}

TEST(Controller, WorksWithoutAPortAndMayGoBeforeItsPools) {
  const CapturedLog log;
  Registry registry;
  const Pool pool{"orders", {.max_pool_size = 2}, {.registry = &registry}};
  std::optional<Controller> controller;
  controller.emplace(Controller::Options{.service = "checkout", .registry = &registry});
  pool.reconfigure({.max_pool_size = 3});

  EXPECT_EQ(controller->service(), "checkout");
  EXPECT_EQ(controller->history("orders")[0].changes[0].new_value, SettingValue{std::int64_t{3}});
  const auto metrics = controller->metrics();
  EXPECT_THAT(metrics.lock()->Collect(), testing::Contains(testing::Field(
                                             &prometheus::MetricFamily::name, "dynpool_threads")));

  controller.reset();
  EXPECT_TRUE(metrics.expired());
  EXPECT_EQ(pool.reconfigure({.max_pool_size = 4}).max_pool_size, 4);
}

TEST(Controller, AScrapeUnderWayDoesNotKeepItAlive) {
  const CapturedLog log;
  const TempDir directory;
  Registry registry;
  std::optional<Controller> controller;
  controller.emplace(Controller::Options{
      .config_file = directory.write("dynpool.json", R"({"pools": {"mail": {}}})"),
      .registry = &registry});
  const PoolHandle mail = controller->pool("mail");
  const auto scraping = controller->metrics().lock();

  controller.reset();
  EXPECT_EQ(mail.stats().state, PoolState::terminated);
  EXPECT_THAT(scraping->Collect(), testing::IsEmpty());
}

TEST(Controller, ItsCallbackMayUseItEvenForTheNoticesOfItsEnd) {
  const CapturedLog log;
  Registry registry;
  const Pool pool{"orders", {.max_pool_size = 1, .queue_capacity = 0}, {.registry = &registry}};
  std::atomic<bool> fired = false;
  std::size_t history_at_the_end = 0;
  {
    const Controller controller{{.on_notice =
                                     [&](const Notice& notice) {
                                       history_at_the_end = controller.history(notice.pool).size();
                                       fired = true;
                                     },
                                 .registry = &registry}};
    pool.submit([&] { EXPECT_FALSE(pool.try_post([] {})); }).get();
    ASSERT_TRUE(eventually([&] { return fired.load(); }));
    history_at_the_end = 0;
  }
  EXPECT_EQ(history_at_the_end, 1);
}

/// Leaves a global server and a global pool, with an alert firing, to the exit handlers.
[[noreturn]] void exit_with_globals(bool server_goes_first, bool from_the_callback) {
  static std::atomic<bool> fired = false;
  static std::optional<Pool> longer_lived;
  static const AdminServer server{{.port = 0, .on_notice = [=](const Notice&) {
                                     if (!fired.exchange(true) && from_the_callback) std::exit(0);
                                   }}};
  static std::optional<Pool> shorter_lived;
  std::optional<Pool>& global = server_goes_first ? longer_lived : shorter_lived;
  const PoolHandle& pool =
      global.emplace("orders", SettingsPatch{.max_pool_size = 1, .queue_capacity = 0});
  pool.post([pool] { std::ignore = pool.try_post([] {}); });
  if (from_the_callback) {
    while (true) pause();
  }
  std::exit(eventually([] { return fired.load(); }) ? 0 : 1);
}

TEST(GlobalsDeathTest, EndInEitherOrderEvenIfTheCallbackExits) {
  for (const bool server_goes_first : {true, false}) {
    for (const bool from_the_callback : {true, false}) {
      EXPECT_EXIT(exit_with_globals(server_goes_first, from_the_callback),
                  testing::ExitedWithCode(0), "TasksRejected resolved");
    }
  }
}

TEST(OwnExposer, ServesTheCollectorWhilePoolsComeAndGo) {
  Registry registry;
  const auto collector = std::make_shared<Collector>(registry);
  prometheus::Exposer exposer{"127.0.0.1:0"};
  exposer.RegisterCollectable(collector);
  const Pool pool{"orders", {.max_pool_size = 2}, {.registry = &registry}};
  const std::jthread churn{[&](const std::stop_token& stop) {
    while (!stop.stop_requested()) Pool{"brief", {}, {.registry = &registry}}.post([] {});
  }};
  for (const int size : {3, 4, 5}) {
    pool.reconfigure({.max_pool_size = size});
    EXPECT_THAT(scrape_exposer(exposer),
                HasSubstr("\ndynpool_max_threads{pool=\"orders\"} " + std::to_string(size)));
  }
}

TEST(OwnExposer, ServesAControllersMetricsUntilThatIsGone) {
  Registry registry;
  const Pool pool{"orders", {}, {.registry = &registry}};
  prometheus::Exposer exposer{"127.0.0.1:0"};
  {
    const Controller controller{{.registry = &registry}};
    exposer.RegisterCollectable(controller.metrics());
    EXPECT_THAT(scrape_exposer(exposer), HasSubstr("\ndynpool_alert_firing{pool=\"orders\""));
  }
  EXPECT_THAT(scrape_exposer(exposer), testing::Not(HasSubstr("dynpool_")));
}

}  // namespace
}  // namespace dynpool::test
