// dynpoolctl set, rollback and advise.

#include "dynpool/setting_fields.hpp"
#include "system/cli_fixture.hpp"

namespace dynpool::test {
namespace {

using testing::HasSubstr;

TEST_F(Cli, SetChangesAPoolAndNullTakesTheOverrideAway) {
  start_demo("not_enough_data");
  EXPECT_THAT(ctl({"set", "orders", "maxPoolSize=32", "keepAlive=0", "rejection=caller_runs",
                   "alerts.taskStuck=false", "alerts.queueSaturated.threshold=0.5"}),
              prints_match("maxPoolSize +4 +32\nkeepAlive +1m +0s\n.*version 2"));
  EXPECT_EQ(orders().at("/settings/rejection"), "caller_runs");
  EXPECT_EQ(orders().at("/settings/alerts/taskStuck/enabled"), false);
  EXPECT_EQ(orders().at("/settings/alerts/queueSaturated/threshold"), 0.5);

  EXPECT_THAT(ctl({"set", "orders", "maxPoolSize=null", "alerts=null"}),
              prints_match("maxPoolSize +32 +4\n"));
  EXPECT_EQ(orders().at("/overrides").size(), 2);
}

TEST_F(Cli, EverySettingCanBeTypedAsItIsShown) {
  start_demo("not_enough_data");
  Command arguments{"set", "orders"};
  for (const SettingField& field : setting_fields()) {
    arguments.push_back(field.name + '=' + to_string(field.get(Settings{})));
  }
  ASSERT_THAT(ctl(arguments), prints_match("version 2"));
  EXPECT_EQ(orders().at("/overrides").size(), setting_fields().size());
  EXPECT_EQ(orders().at("/settings/autoTune/enabled"), false);
}

TEST_F(Cli, DryRunWarnsAndChangesNothing) {
  start_demo("not_enough_data");
  const Finished set = ctl({"set", "orders", "queueCapacity=50000", "--dry-run", "--guard", "5m"});
  EXPECT_THAT(set, prints_match("queueCapacity +50 +50000\nDry run"));
  EXPECT_THAT(set.err, HasSubstr("warning: maxPoolSize 4 applies only once"));
  EXPECT_EQ(orders().at("/version"), 1);
}

TEST_F(Cli, EachRefusalHasItsExitStatusAndChangesNothing) {
  start_demo("not_enough_data");
  EXPECT_THAT(ctl({"set", "orders", "corePoolSize=9", "maxPoolSize=8"}), fails_with(1, "exceed"));
  EXPECT_THAT(ctl({"set", "absent", "maxPoolSize=8"}), fails_with(5, "absent"));
  EXPECT_THAT(ctl({"set", "orders", "maxPoolSize=8", "--if-version", "7"}),
              fails_with(6, "is at version 1, not 7"));
  EXPECT_EQ(ctl({"set", "orders", "maxPoolSize=8", "--token", "a-wrong-token"}).status, 4);
  token_variable = "DYNPOOL_TOKEN=";
  EXPECT_THAT(ctl({"set", "orders", "maxPoolSize=8"}), fails_with(4, "set DYNPOOL_TOKEN"));
  EXPECT_EQ(orders().at("/version"), 1);

  EXPECT_THAT(ctl({"set", "orders", "maxPoolSize=8", "--if-version", "1", "--token", admin_secret}),
              prints_match("version 2"));
}

TEST_F(Cli, SaysWhetherAChangeIsPersisted) {
  const TempDir directory;
  start_demo("not_enough_data", {"--state-file", directory.path() / "state.json"});
  EXPECT_THAT(ctl({"set", "orders", "maxPoolSize=8"}), prints_match("It is persisted"));
  EXPECT_THAT(ctl({"set", "orders", "maxPoolSize=9", "--no-persist"}),
              prints_match("not outlast a restart"));
}

TEST_F(Cli, HistoryShowsWhatRollbackRestores) {
  start_demo("not_enough_data");
  ASSERT_EQ(ctl({"set", "orders", "maxPoolSize=8", "--reason", "a sale & more"}).status, 0);
  ASSERT_EQ(ctl({"set", "orders", "maxPoolSize=16", "queueCapacity=9"}).status, 0);
  EXPECT_THAT(ctl({"history", "orders"}),
              prints_match("3 .*maxPoolSize 8 -> 16\n +queueCapacity 50 -> 9\n"
                           " +2 .*api +admin +maxPoolSize 4 -> 8 +a sale & more\n"));
  EXPECT_EQ(json::parse(ctl({"history", "orders", "--limit", "1", "--json"}).out)["history"].size(),
            1);

  EXPECT_THAT(ctl({"rollback", "orders"}), prints_match("maxPoolSize +16 +8\n"));
  EXPECT_THAT(ctl({"rollback", "orders", "1"}), prints_match("maxPoolSize +8 +4\n"));
  EXPECT_THAT(ctl({"rollback", "orders", "99"}), fails_with(1, "99"));
}

TEST_F(CliOnAManualClock, GuardedSetShowsProgressAndExitsWithSevenIfReverted) {
  burst(80);
  ChildProcess set{command({"set", "orders", "queueCapacity=1", "--guard", "2s"}), environment()};
  ASSERT_TRUE(set.prints("Guarding [..........] 2s left\n"));
  burst(80);
  EXPECT_EQ(set.wait(), 7);
  EXPECT_THAT(set.out(), testing::ContainsRegex("\nbefore .*\nafter .*\nVerdict: reverted. Rej"));
  EXPECT_EQ(orders->settings().queue_capacity, 100);
}

TEST_F(Cli, GuardedSetPrintsOneDocumentWithTheVerdictAndRedrawsOnATerminal) {
  start_demo("not_enough_data");
  const Finished set = ctl({"set", "orders", "maxPoolSize=8", "--guard", "1s", "--json"});
  EXPECT_EQ(set.status, 0);
  const json::Json reply = json::parse(set.out);
  EXPECT_EQ(reply["guard"]["state"], "inconclusive");
  EXPECT_EQ(reply["changes"][0]["new"], 8);
  EXPECT_THAT(on_terminal("$CTL set orders maxPoolSize=9 --guard 1s"),
              prints_match("\r\x1b\\[KGuarding[^\n]*\r\x1b\\[K\r\n.*Verdict: inconclusive"));
}

TEST_F(Cli, GuardedSetDoesNotTakeALaterGuardForItsOwn) {
  start_demo("not_enough_data");
  ChildProcess first{command({"set", "orders", "maxPoolSize=8", "--guard", "5m"}), environment()};
  ASSERT_TRUE(first.prints("Guarding"));
  EXPECT_EQ(ctl({"set", "orders", "maxPoolSize=9", "--guard", "5m", "--no-wait"}).status, 0);
  EXPECT_EQ(first.wait(), 6);
  EXPECT_THAT(ctl({"get", "orders"}), prints_match("Guard +version 3, running"));
}

TEST_F(Cli, AdviseGivesALineToPasteOrAppliesItGuarded) {
  start_demo("too_few_threads");
  ASSERT_TRUE(eventually([&] { return orders("/advice").at("/diagnosis") == "too_few_threads"; }));
  const Finished advice = ctl({"advise", "orders"});
  ASSERT_THAT(advice, prints_match("^orders: too_few_threads\n.+\n  dynpoolctl set orders "));
  const std::string line = advice.out.substr(advice.out.rfind("set orders"));
  EXPECT_THAT(on_terminal("$CTL " + line.substr(0, line.size() - 1) + " --dry-run"),
              prints_match("maxPoolSize +4 +[1-9].*Dry run"));

  EXPECT_THAT(ctl({"advise", "orders", "--apply", "--no-wait"}), prints_match("version 2"));
  EXPECT_GT(orders().at("/settings/maxPoolSize"), 8);
  EXPECT_EQ(orders().at("/guard/duration"), "30s");
  EXPECT_EQ(orders("/history").at("/history/0/reason"), "advice: too_few_threads");
}

TEST_F(Cli, AdviseAppliesNothingWhereNothingIsAdvised) {
  start_demo("not_enough_data");
  EXPECT_THAT(ctl({"advise", "orders", "--apply"}), prints_match("No change is advised"));
  EXPECT_EQ(json::parse(ctl({"advise", "orders", "--json"}).out)["diagnosis"], "not_enough_data");
  EXPECT_EQ(orders().at("/version"), 1);
}

}  // namespace
}  // namespace dynpool::test
