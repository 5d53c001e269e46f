// The commands of dynpoolctl that change no setting, and how it finds its server.

#include <signal.h>

#include "dynpool/setting_fields.hpp"
#include "http/listener.hpp"
#include "system/cli_fixture.hpp"

namespace dynpool::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST_F(Cli, ListsPoolsInAlignedColumnsOrAsJson) {
  start_demo("not_enough_data");
  const Finished list = ctl({"list"});
  EXPECT_THAT(list, prints_match("\nemails +running .*\norders +running +2 +[01]/4 +[01] +0/50 "));
  std::istringstream lines{list.out};
  for (std::string line; std::getline(lines, line);) {
    EXPECT_EQ(line.rfind(' ') + 1, list.out.find("ALERTS")) << list.out;
  }
  EXPECT_EQ(json::parse(ctl({"list", "--json"}).out)["pools"][1]["name"], "orders");
  EXPECT_EQ(json::parse(ctl({"--json", "get", "orders"}).out)["settings"]["maxPoolSize"], 4);
}

TEST_F(Cli, GetShowsOriginsAndExpiryAndHidesUntouchedAlertSettings) {
  start_demo("not_enough_data");
  ASSERT_EQ(ctl({"set", "orders", "alerts.taskStuck.hold=5s", "--for", "1h"}).status, 0);
  const Finished get = ctl({"get", "orders"});
  EXPECT_THAT(get, prints_match("maxPoolSize +4 +code\n"));
  EXPECT_THAT(get, prints_match("alerts.taskStuck.hold +5s +api +expires in (1h|59m)"));
  EXPECT_THAT(get.out, Not(HasSubstr("alerts.taskStuck.repeat")));
  EXPECT_THAT(ctl({"get", "orders", "--all"}), prints_match("alerts.taskStuck.repeat +1h +code"));
  EXPECT_THAT(ctl({"get", "ordres"}), fails_with(5, R"(did you mean "orders")"));
}

TEST_F(CliOnAManualClock, TopShowsRatesAndWorkersAndWipesOnlyATerminal) {
  const Pool emails{"emails", {}, pool_options()};
  burst(80);
  ASSERT_TRUE(eventually([&] { return !get("/samples").at("/samples").empty(); }));
  std::promise<void> gate;
  orders->post({.name = "checkout"}, [open = gate.get_future()] { open.wait(); });
  ASSERT_TRUE(eventually([&] { return get("/workers").at("/workers/0/task") == "checkout"; }));

  const Finished top = ctl({"top", "orders", "--count", "2", "--interval", "1ms"});
  EXPECT_THAT(top, prints_match("DONE/S.*\norders +2/4 +1 +0/100 +40.0 +40.0 .*DONE/S"));
  EXPECT_THAT(top, prints_match("RUNNING +TASK\n.*checkout"));
  EXPECT_THAT(top.out, Not(HasSubstr("\x1b")));
  EXPECT_THAT(on_terminal("$CTL top --count 1"), prints_match("\x1b\\[H.*emails.*orders"));

  const std::string line = ctl({"top", "--json", "--count", "1"}).out;
  EXPECT_EQ(line.find('\n'), line.size() - 1);
  EXPECT_EQ(json::parse(line)["pools"][1]["sample"]["submittedPerSecond"], 40);
}

TEST_F(Cli, TopOutlivesItsServer) {
  start_demo("not_enough_data");
  const ChildProcess top{command({"top", "--interval", "20ms"}), environment()};
  ASSERT_TRUE(top.prints("orders"));
  demo->signal(SIGTERM);
  EXPECT_TRUE(top.prints("trying again"));
}

TEST_F(Cli, AlertsAreListedCheckedAndSilenced) {
  start_demo("not_enough_data");
  EXPECT_THAT(ctl({"alerts", "--check"}), prints_match("No alerts"));

  start_demo("too_few_threads");
  ASSERT_TRUE(demo->prints("TasksRejected firing in pool orders"));
  EXPECT_THAT(ctl({"alerts"}), prints_match("orders +TasksRejected +firing +20.*Z +The pool rej"));
  EXPECT_THAT(ctl({"list"}), prints_match("orders .*TasksRejected"));
  EXPECT_EQ(ctl({"alerts", "--check", "--json"}).status, 8);

  EXPECT_THAT(ctl({"silence", "orders", "--for", "1h", "--reason", "known"}),
              prints_match("orders +TasksRejected +20.*Z +known"));
  EXPECT_THAT(ctl({"alerts", "--check"}), prints_match("firing,silenced.*UNTIL"));
  EXPECT_EQ(ctl({"unsilence", "orders", "TasksRejected"}).status, 0);
  EXPECT_EQ(ctl({"alerts", "--check"}).status, 8);
}

TEST_F(Cli, UsersTextNeverReachesTheTerminalAsControlCharacters) {
  start_demo("not_enough_data");
  const std::string reason = "red\x1b[31m\nline\x7f\xc2\x9b 促销";
  ASSERT_EQ(ctl({"set", "orders", "maxPoolSize=8", "--reason", reason}).status, 0);
  const std::string escaped = R"(red\x1b[31m\x0aline\x7f\xc2\x9b 促销)";
  EXPECT_THAT(ctl({"history", "orders"}).out, HasSubstr(escaped));
  EXPECT_THAT(ctl({"silence", "orders", "--for", "1m", "--reason", reason}).out,
              HasSubstr(escaped));

  const std::string document = ctl({"history", "orders", "--json"}).out;
  EXPECT_THAT(document, testing::MatchesRegex("[ -~\n]*"));
  EXPECT_EQ(json::parse(document)["history"][0]["reason"], reason);
  EXPECT_THAT(ctl({"list", "--\x1b"}), fails_with(2, R"(--\x1b)"));
}

TEST_F(Cli, UrlOptionComesBeforeTheVariable) {
  const std::string nobody = url;
  start_demo("not_enough_data");
  EXPECT_THAT(ctl({"list", "--url", nobody}), fails_with(3, "cannot connect"));
  const std::string address = std::exchange(url, nobody);
  EXPECT_THAT(ctl({"list"}), fails_with(3, nobody.substr(7)));
  EXPECT_THAT(ctl({"--url", address + "/", "list"}), prints_match("orders"));
  EXPECT_THAT(ctl({"--url", address.substr(7), "list"}), prints_match("orders"));
  EXPECT_THAT(ctl({"--url", "", "list"}), fails_with(2, "--url"));
}

TEST_F(Cli, GivesUpOnAServerThatSaysNothing) {
  const http::Listener silent{"127.0.0.1", 0};
  url = "http://127.0.0.1:" + std::to_string(silent.port());
  EXPECT_EQ(ctl({"list", "--timeout", "50ms"}).status, 3);
}

TEST_F(Cli, CheckConfigNamesTheLineOrTheKey) {
  const TempDir directory;
  const auto check = [&](std::string_view text, const Command& more = {}) {
    Command arguments{"check-config", directory.write("config.json", text)};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return ctl(arguments);
  };
  const std::string large = R"({"pools": {"a": {"maxPoolSize": 5000}}} // comment)";
  EXPECT_THAT(check(large, {"--max-threads", "5000"}), prints_match("is valid: 1 pool,"));
  EXPECT_THAT(check(large), fails_with(1, "pools.a.maxPoolSize"));
  EXPECT_THAT(check("{\n\n,}"), fails_with(1, "line 3"));
  EXPECT_EQ(json::parse(check(large, {"--json"}).out)["valid"], false);
  EXPECT_THAT(ctl({"check-config", directory.path() / "absent"}), fails_with(1, "absent"));
}

TEST_F(Cli, EveryCommandHasHelpWithExamples) {
  const Finished help = ctl({"--help"});
  EXPECT_THAT(help, prints_match("Examples:.*Exit status:"));
  for (const std::string name : {"list", "get", "top", "advise", "set", "history", "rollback",
                                 "alerts", "silence", "unsilence", "settings", "check-config"}) {
    EXPECT_THAT(help.out, HasSubstr("\n  " + name + ' '));
    EXPECT_THAT(ctl({name, "--help"}), prints_match("Examples:\n  dynpoolctl " + name));
  }
  const std::string settings = ctl({"settings"}).out;
  for (const SettingField& field : setting_fields()) {
    EXPECT_THAT(settings, HasSubstr(field.name + ": "));
  }
}

TEST_F(Cli, BadUsageIsExplainedWithoutAskingTheServer) {
  EXPECT_THAT(ctl({}), fails_with(2, "Usage:"));
  EXPECT_THAT(ctl({"lst"}), fails_with(2, R"(did you mean "list")"));
  EXPECT_THAT(ctl({"get"}), fails_with(2, "POOL"));
  EXPECT_THAT(ctl({"get", "a/b"}), fails_with(2, "not a pool's name"));
  EXPECT_THAT(ctl({"top", "--count", "0"}), fails_with(2, "--count"));
  EXPECT_THAT(ctl({"advise", "a", "--guard", "5s"}), fails_with(2, "needs --apply"));
  EXPECT_THAT(ctl({"rollback", "a", "latest"}), fails_with(2, "VERSION"));
  EXPECT_THAT(ctl({"list", "--token", "two\nlines"}), fails_with(2, "line break"));
  for (const auto& [word, message] : {std::pair{"maxPoolSize", "not NAME=VALUE"},
                                      {"maxPoolSize=", "a whole number"},
                                      {"maxPoolSize=1.5", "a whole number"},
                                      {"max_pool_size=3", R"(did you mean "maxPoolSize")"},
                                      {"keepAlive=5", "a duration"},
                                      {"rejection=drop", "abort|caller_runs"},
                                      {"corePoolSize=2", "given twice"},
                                      {"--guard=30", "--guard takes a duration"}}) {
    EXPECT_THAT(ctl({"set", "a", "corePoolSize=1", word}), fails_with(2, message));
  }
}

}  // namespace
}  // namespace dynpool::test
