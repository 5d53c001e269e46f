#include <sys/wait.h>

#include <cstdlib>
#include <future>
#include <thread>

#include "served_pool.hpp"
#include "support/child_process.hpp"
#include "support/free_port.hpp"
#include "support/receiver.hpp"

namespace dynpool::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

class AdminServerTest : public ServedPool {
 protected:
  void TearDown() override {
    stop();
    for (const char* name : variables_) unsetenv(name);
  }

  void set_variable(const char* name, const std::string& value) {
    variables_.push_back(name);
    setenv(name, value.c_str(), 1);
  }

 private:
  std::vector<const char*> variables_;
};

TEST_F(AdminServerTest, PlainCurlResizesAPool) {
  start();
  const Finished curl = run({"curl", "-sS", "--noproxy", "*", "-X", "PATCH", "-H",
                             std::string{"Authorization: Bearer "} + admin_secret, "-d",
                             R"({"maxPoolSize":32})", server->url() + "/api/v1/pools/orders"});
  EXPECT_EQ(max_size(), 32) << curl.out << curl.err;
}

TEST_F(AdminServerTest, ItsWholeMetricsPagePassesPromtool) {
  options.config_file = directory.write("dynpool.json", "{}");
  options.state_file = directory.path() / "state.json";
  start();
  EXPECT_THAT(metrics(), HasSubstr(R"(dynpool_max_threads{pool="orders"} 4)"));
  const Finished lint = run({"promtool", "check", "metrics"}, {.input = metrics()});
  EXPECT_EQ(lint.status, 0) << lint.err;
}

TEST_F(AdminServerTest, TheEnvironmentSuppliesWhatTheCodeLeavesUnset) {
  const int port = free_port();
  set_variable("DYNPOOL_PORT", std::to_string(port));
  set_variable("DYNPOOL_TOKEN", std::string{admin_secret} + "\n");
  set_variable("DYNPOOL_CONFIG", directory.write("dynpool.json", R"({"service": "checkout"})"));
  start();
  EXPECT_NE(server->port(), port);

  options = {.registry = &registry};
  start();
  EXPECT_EQ(server->url(), "http://127.0.0.1:" + std::to_string(port));
  EXPECT_EQ(patch(R"({"maxPoolSize": 8})").at("/service"), "checkout");

  stop();
  set_variable("DYNPOOL_PORT", "tcp://10.0.0.1:8464");
  EXPECT_THAT([&] { start(); }, ThrowsMessage<std::invalid_argument>(HasSubstr("DYNPOOL_PORT")));
}

TEST_F(AdminServerTest, WithNoTokenItIsReadOnlyAndSaysHowToSetOne) {
  options.token = "";
  start();
  EXPECT_THAT(log.text(), HasSubstr("read-only: set DYNPOOL_TOKEN"));
  EXPECT_THAT(patch(R"({"maxPoolSize": 8})").body, HasSubstr("DYNPOOL_TOKEN"));
  EXPECT_EQ(max_size(), 4);
}

TEST_F(AdminServerTest, ATakenPortIsAClearError) {
  start();
  Registry other;
  const auto second = [&] { AdminServer{{.port = server->port(), .registry = &other}}; };
  EXPECT_THAT(second, ThrowsMessage<std::runtime_error>(HasSubstr(std::to_string(server->port()))));
}

TEST_F(AdminServerTest, TheSecondListenerServesOnlyMetricsAndHealth) {
  options.metrics_host = "127.0.0.1";
  options.metrics_port = 0;
  start();
  const int port = server->metrics_port().value();
  EXPECT_THAT(call_api(port, "GET", "/metrics").body, HasSubstr("dynpool_threads"));
  EXPECT_EQ(call_api(port, "GET", "/healthz").body, "ok\n");
  EXPECT_EQ(call_api(port, "GET", "/api/v1/pools").status, 404);
  EXPECT_EQ(call_api(port, "PATCH", "/api/v1/pools/orders", "{}").status, 404);
}

TEST_F(AdminServerTest, AWebhookHearsOfASaturatedQueueAndOfItsCure) {
  const Receiver receiver;
  options.config_file =
      directory.write("dynpool.json", R"({"alerts": {"channels": [{"type": "webhook", "url": ")" +
                                          receiver.url() + R"("}]}})");
  start();
  const auto hears = [&](const std::string& alert, const std::string& status) {
    return eventually([&] {
      clock->advance(100ms);
      return std::ranges::any_of(receiver.requests(), [&](const http::Request& request) {
        json::Json body = json::parse(request.body);
        return body["alerts"][0]["labels"]["alertname"] == alert && body["status"] == status;
      });
    });
  };
  std::promise<void> gate;
  const std::shared_future<void> open = gate.get_future();
  for (int i = 0; i < 100; ++i) orders->post([open] { open.wait(); });

  EXPECT_TRUE(hears("QueueSaturated", "firing"));
  EXPECT_EQ(call("GET", "/healthz").status, 200);
  patch(R"({"queueCapacity": 1000})");
  EXPECT_TRUE(hears("SettingsChanged", "firing"));
  EXPECT_TRUE(hears("QueueSaturated", "resolved"));
}

TEST_F(AdminServerTest, PoolsMayComeAndGoWhileTheyAreChanged) {
  options.config_file = directory.write("dynpool.json", R"({"defaults": {"queueCapacity": 7}})");
  options.state_file = directory.path() / "state.json";
  start();
  const std::jthread churn{[&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const Pool brief{"brief", code, pool_options()};
      EXPECT_EQ(brief.settings().queue_capacity, 7);
      get();
    }
  }};
  for (int i = 0; i < 50; ++i) {
    const std::string body = R"({"maxPoolSize": )" + std::to_string(5 + i) + "}";
    EXPECT_THAT(call("PATCH", "/api/v1/pools/brief?guard=1s", body).status,
                testing::AnyOf(200, 404));
  }
}

TEST_F(AdminServerTest, ItsDestructorReturnsInAForkedChild) {
  options.state_file = directory.path() / "state.json";
  start();
  const pid_t child = fork();
  if (child == 0) {
    server.reset();
    _exit(0);
  }
  int status = -1;
  EXPECT_TRUE(eventually([&] { return waitpid(child, &status, WNOHANG) == child; }));
  EXPECT_EQ(status, 0);
  EXPECT_EQ(patch(R"({"maxPoolSize": 8})").status, 200);
}

}  // namespace
}  // namespace dynpool::test
