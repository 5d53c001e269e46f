#include "support/demo.hpp"

#include <gmock/gmock.h>
#include <signal.h>

#include <map>

#include "admin/served_pool.hpp"
#include "support/simulation_trials.hpp"

namespace dynpool::test {
namespace {

using testing::HasSubstr;
using testing::Not;

ProcessOptions with_known_token() {
  return {.environment = {std::string{"DYNPOOL_TOKEN="} + admin_secret}};
}

ApiReply orders_of(const Demo& demo, const std::string& rest = "") {
  return call_api(demo.port(), "GET", "/api/v1/pools/orders" + rest);
}

int patch_orders(const Demo& demo, const std::string& body) {
  return call_api(demo.port(), "PATCH", "/api/v1/pools/orders", body).status;
}

bool has_firing_alert(const Demo& demo) {
  return call_api(demo.port(), "GET", "/api/v1/alerts").body.find("firing") != std::string::npos;
}

TEST(Demo, AlertFiresAndThePrintedLineEndsIt) {
  Demo demo{demo_command()};
  ASSERT_TRUE(demo.prints("QueueSaturated firing in pool orders")) << demo.err();

  const Finished curl = run({"sh", "-c", "curl " + demo.printed_after("curl ")});
  EXPECT_THAT(curl.out, HasSubstr(R"("maxPoolSize":32)"));
  EXPECT_TRUE(demo.prints("QueueSaturated resolved in pool orders")) << demo.err();
  EXPECT_THAT(demo.err(), Not(HasSubstr("in pool emails")));
  EXPECT_THAT(demo.err(), Not(HasSubstr(demo.printed_after("token: "))));
}

TEST(Demo, EndsCleanlyOnEitherSignalThoughTasksHang) {
  Demo interrupted{demo_command({"--scenario", "stuck"}), with_known_token()};
  Demo terminated{demo_command()};
  ASSERT_TRUE(eventually([&] { return orders_of(interrupted).at("/stats/queued") > 10; }));
  interrupted.signal(SIGINT);
  terminated.signal(SIGTERM);
  EXPECT_EQ(interrupted.wait(), 0);
  EXPECT_EQ(terminated.wait(), 0);
}

TEST(Demo, EndsAfterItsDurationAndMakesANewTokenEachTime) {
  Demo first{demo_command({"--duration", "100ms"})};
  Demo second{demo_command({"--duration", "1"})};
  EXPECT_EQ(first.wait(), 0);
  EXPECT_EQ(second.wait(), 0);
  EXPECT_NE(first.printed_after("token: "), second.printed_after("token: "));
}

TEST(Demo, TakesTokenAndConfigFromTheEnvironmentAndKeepsItsState) {
  const TempDir directory;
  ProcessOptions options = with_known_token();
  options.environment.push_back(
      "DYNPOOL_CONFIG=" +
      std::string{directory.write("config.json", R"({"pools":{"orders":{"queueCapacity":7}}})")});
  const Command command = demo_command({"--state-file", directory.path() / "state.json"});

  Demo first{command, options};
  EXPECT_THAT(first.out(), Not(HasSubstr(admin_secret)));
  EXPECT_EQ(orders_of(first).at("/settings/queueCapacity"), 7);
  EXPECT_EQ(run({"sh", "-c", "curl -f " + first.printed_after("curl ")}, options).status, 0);
  first.signal(SIGTERM);
  ASSERT_EQ(first.wait(), 0);

  const Demo second{command, options};
  EXPECT_EQ(orders_of(second).at("/settings/maxPoolSize"), 32);
}

TEST(Demo, NamesWhatIsWrongWithItsOptions) {
  const Demo running{demo_command()};
  const std::string port = std::to_string(running.port());
  const std::map<Command, std::string> complaints{
      {demo_command({"--scenario", "slow"}), "slow_dependency"},
      {demo_command({"--duration", "soon"}), "--duration"},
      {demo_command({"--config", "no-such-file.json"}), "no-such-file.json"},
      {{program_path("dynpool-demo"), "--port", "70000"}, "--port"},
      {{program_path("dynpool-demo"), "--port", port}, port}};
  for (const auto& [command, complaint] : complaints) {
    const Finished demo = run(command);
    EXPECT_NE(demo.status, 0) << complaint;
    EXPECT_THAT(demo.err, HasSubstr(complaint));
  }
}

/// One test, so that the scenarios run side by side.
TEST(Demo, EachScenarioGetsItsDiagnosisAndAdviceEndsBothOutages) {
  std::map<std::string, Demo> demos;
  for (const Diagnosis diagnosis : simulation::all_diagnoses) {
    const std::string name{to_string(diagnosis)};
    Command command = demo_command({"--scenario", name});
    // It then spares the other tests, and gets only the CPU time that they leave.
    if (diagnosis == Diagnosis::cpu_bound) command.insert(command.begin(), {"nice", "-n", "10"});
    demos.try_emplace(name, command, with_known_token());
  }
  const auto advice_comes = [&](const std::string& name) {
    ApiReply advice;
    const bool came = eventually(
        [&] { return (advice = orders_of(demos.at(name), "/advice")).at("/diagnosis") == name; },
        2 * patience);
    EXPECT_TRUE(came) << name << ": " << advice.body;
    return advice.at("/change");
  };
  const auto none = json::Json::object();

  EXPECT_EQ(advice_comes("cpu_bound"), none);
  demos.erase("cpu_bound");

  const std::map<std::string, std::string> outages{{"too_few_threads", "TasksRejected"},
                                                   {"queue_hides_max", "QueueWaitHigh"}};
  for (const auto& [name, alert] : outages) {
    ASSERT_TRUE(demos.at(name).prints(alert + " firing")) << name;
    EXPECT_EQ(patch_orders(demos.at(name), json::dump(advice_comes(name))), 200) << name;
  }
  for (const auto& [name, alert] : outages) {
    EXPECT_TRUE(eventually([&] { return !has_firing_alert(demos.at(name)); })) << name;
    EXPECT_TRUE(demos.at(name).prints(alert + " resolved")) << name;
  }

  for (const char* name : {"slow_dependency", "stuck", "healthy", "not_enough_data"}) {
    EXPECT_EQ(advice_comes(name), none) << name;
  }
  for (const char* name : {"queue_too_short", "oversized"}) {
    const json::Json change = advice_comes(name);
    EXPECT_NE(change, none) << name;
    EXPECT_EQ(patch_orders(demos.at(name), json::dump(change)), 200) << name;
  }
}

TEST(Demo, TunerFindsTheSizeOnRealThreadsAndSaysWhy) {
  const Demo demo{demo_command(), with_known_token()};
  ASSERT_EQ(patch_orders(demo, R"({"autoTune":{"minThreads":2,"maxThreads":64}})"), 200);
  ASSERT_TRUE(eventually([&] {
    const ApiReply pool = orders_of(demo);
    return pool.at("/settings/maxPoolSize") >= 9 && pool.at("/stats/queued") == 0;
  })) << orders_of(demo, "/history").body;
  EXPECT_EQ(orders_of(demo).at("/origins/maxPoolSize"), "tuner");
  EXPECT_THAT(orders_of(demo, "/history").body, HasSubstr("Taking over the pool"));
}

}  // namespace
}  // namespace dynpool::test
