#include "config/config.hpp"
#include "served_pool.hpp"

namespace dynpool::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string config_with_max(int size) {
  return R"({"pools": {"orders": {"maxPoolSize": )" + std::to_string(size) + "}}}";
}

class ConfigReload : public ServedPool {
 protected:
  void save(const std::string& text) {
    options.config_file = directory.write("dynpool.json", text);
  }

  std::string refusal(const std::string& text) {
    save(text);
    try {
      config::check_config(options.config_file);
    } catch (const config::BadConfig& error) {
      return error.what();
    }
    return "accepted";
  }
};

TEST_F(ConfigReload, TheFileIsInForceWhenTheConstructorReturns) {
  save(R"({"service": "checkout", // as the fleet knows it
           "defaults": {"queueCapacity": 7, "growth": "threads_first"},
           "pools": {"orders": {"maxPoolSize": 8, "growth": null}}})");
  start();
  EXPECT_EQ(max_size(), 8);
  EXPECT_EQ(orders->settings().queue_capacity, 7);
  EXPECT_EQ(orders->settings().growth, Growth::queue_first);
  EXPECT_EQ(get().at("/service"), "checkout");
  EXPECT_EQ(get().at("/origins/maxPoolSize"), "file");
  EXPECT_EQ(get("/history").at("/history/0/actor"), "config");
}

TEST_F(ConfigReload, APoolMadeLaterStartsWithItsEntryAndTheDefaults) {
  save(R"({"defaults": {"queueCapacity": 7}, "pools": {"later": {"maxPoolSize": 1}}})");
  start();
  const Pool later{"later", code, pool_options()};
  EXPECT_EQ(later.settings().queue_capacity, 7);
  EXPECT_EQ(later.settings().max_pool_size, 1);
  EXPECT_EQ(later.settings().core_pool_size, 1) << "the code's core size gives way";
}

TEST_F(ConfigReload, AnEntryPastTheLimitsOfALaterPoolIsReported) {
  save(R"({"pools": {"later": {"maxPoolSize": 5000}}})");
  start();
  const Pool later{"later", code, pool_options()};
  EXPECT_EQ(later.settings().max_pool_size, 4);
  EXPECT_THAT(log.text(), HasSubstr("not applied to pool later: maxPoolSize"));
  EXPECT_THAT(metrics(), HasSubstr("\ndynpool_config_last_reload_successful 0"));
}

TEST_F(ConfigReload, FollowsAnEditorAndARename) {
  save(config_with_max(5));
  start();
  save(config_with_max(6));
  EXPECT_TRUE(max_size_becomes(6));
  std::filesystem::rename(directory.write("draft", config_with_max(7)), options.config_file);
  EXPECT_TRUE(max_size_becomes(7));
  save("{}");
  EXPECT_TRUE(max_size_becomes(4));
  EXPECT_TRUE(metrics_show("\ndynpool_config_reloads_total 3"));
}

TEST_F(ConfigReload, FollowsTheSymlinkSwapOfAConfigMap) {
  const std::filesystem::path& mount = directory.path();
  directory.write("..1/dynpool.json", config_with_max(5));
  create_symlink("..1", mount / "..data");
  create_symlink("..data/dynpool.json", mount / "dynpool.json");
  options.config_file = mount / "dynpool.json";
  start();

  directory.write("..2/dynpool.json", config_with_max(6));
  create_symlink("..2", mount / "..data_tmp");
  std::filesystem::rename(mount / "..data_tmp", mount / "..data");
  remove_all(mount / "..1");
  EXPECT_TRUE(max_size_becomes(6));
}

TEST_F(ConfigReload, ABadFileLeavesTheLastGoodSettingsAndShows) {
  save(config_with_max(5));
  start();
  save("{\"pools\": {\n\"orders\": {\"maxPoolSize\": 6");
  EXPECT_TRUE(log.shows("dynpool.json: line 2"));
  EXPECT_TRUE(metrics_show("\ndynpool_config_last_reload_successful 0"));
  std::filesystem::remove(options.config_file);
  EXPECT_TRUE(log.shows("No such file"));
  EXPECT_EQ(max_size(), 5);

  save(config_with_max(5));
  EXPECT_TRUE(metrics_show("\ndynpool_config_last_reload_successful 1"));
}

TEST_F(ConfigReload, AFileThatOnePoolRefusesIsAppliedToNone) {
  save("{}");
  start();
  const Pool small{"small", code, pool_options()};
  save(R"({"pools": {"orders": {"maxPoolSize": 8}, "small": {"maxPoolSize": 1}}})");
  EXPECT_TRUE(log.shows("pools.small.maxPoolSize"));
  EXPECT_EQ(max_size(), 4);
}

TEST_F(ConfigReload, AnOverrideOutlastsAReload) {
  save(config_with_max(5));
  start();
  patch(R"({"maxPoolSize": 32})");
  save(config_with_max(6));
  ASSERT_TRUE(metrics_show("\ndynpool_config_reloads_total 1"));
  EXPECT_EQ(max_size(), 32);
  EXPECT_EQ(patch(R"({"maxPoolSize": null})").at("/settings/maxPoolSize"), 6);
}

TEST_F(ConfigReload, TokensComeAndGoAndTheirNamesAreTheActors) {
  const http::Fields alice{{"Authorization", "Bearer alices-token-0123456789"}};
  save(R"({"tokens": [{"name": "alice", "token": "alices-token-0123456789", "role": "write"}]})");
  start();
  EXPECT_EQ(patch(R"({"maxPoolSize": 8})", "", alice).status, 200);
  EXPECT_EQ(server->history("orders")[0].actor, "alice");
  save("{}");
  EXPECT_TRUE(eventually([&] { return patch("{}", "", alice).status == 401; }));
}

TEST_F(ConfigReload, ARotatedSecretTakesOverAndAMissingOneIsReported) {
  const auto status_with = [&](const std::string& token) {
    return patch("{}", "", {{"Authorization", "Bearer " + token}}).status;
  };
  const std::filesystem::path secret = directory.write("token", "the-old-token\n");
  save(R"({"tokens": [{"name": "alice", "role": "write", "token": {"file": ")" + secret.string() +
       R"("}}]})");
  start();
  EXPECT_EQ(status_with("the-old-token"), 200);

  directory.write("token", "the-new-token\n");
  EXPECT_TRUE(eventually([&] { return status_with("the-new-token") == 200; }));
  EXPECT_EQ(status_with("the-old-token"), 401);

  std::filesystem::remove(secret);
  EXPECT_TRUE(log.shows("tokens[0].token.file cannot be read"));
  EXPECT_EQ(status_with("the-new-token"), 200);
  EXPECT_THAT(log.text(), testing::Not(HasSubstr("-token")));
}

TEST_F(ConfigReload, ABadOrMissingFileAtStartIsAnError) {
  save(config_with_max(1));
  EXPECT_THAT([&] { start(); }, ThrowsMessage<std::runtime_error>(HasSubstr("pools.orders.max")));
  options.config_file += ".absent";
  EXPECT_THAT([&] { start(); }, ThrowsMessage<std::runtime_error>(HasSubstr(".absent: cannot")));
  EXPECT_EQ(orders->layers().version, 1);
}

TEST_F(ConfigReload, APoolCanBeDeclaredInTheFileAlone) {
  save(R"({"pools": {"mail": {"maxPoolSize": 3, "queueCapacity": 9}}})");
  start();
  EXPECT_FALSE(registry.find("mail"));
  const PoolHandle mail = server->pool("mail");
  EXPECT_EQ(mail.submit([] { return 42; }).get(), 42);
  EXPECT_EQ(mail.settings().core_pool_size, 3);
  EXPECT_EQ(mail.settings().queue_capacity, 9);
  EXPECT_EQ(server->pool("mail"), mail);
  EXPECT_EQ(server->pool("orders"), *orders);
  EXPECT_THAT([&] { server->pool("mial"); },
              ThrowsMessage<std::invalid_argument>(HasSubstr(R"(did you mean "mail")")));

  save(R"({"pools": {"mail": {"maxPoolSize": 1}}})");
  EXPECT_TRUE(eventually([&] { return mail.settings().max_pool_size == 1; }));
  server.reset();
  EXPECT_EQ(mail.stats().state, PoolState::terminated);
}

TEST_F(ConfigReload, TheCheckNamesTheKeyAtFault) {
  EXPECT_EQ(refusal(config_with_max(8)), "accepted");
  EXPECT_THAT(refusal(R"({"pool": {}})"), HasSubstr(R"(did you mean "pools")"));
  EXPECT_THAT(refusal(R"({"pools": {"a b": {}}})"), HasSubstr("pools.a b is not a pool name"));
  EXPECT_THAT(refusal(R"({"service": "a\nb"})"), HasSubstr("service must be"));
  EXPECT_THAT(refusal(config_with_max(5000)), HasSubstr("pools.orders.maxPoolSize"));
  EXPECT_THAT(refusal(R"({"defaults": {"corePoolSize": 8}, "pools": {"a": {"maxPoolSize": 4}}})"),
              HasSubstr("pools.a.corePoolSize (8) must not exceed maxPoolSize (4)"));
  EXPECT_THAT(refusal(R"({"alerts": {"channels": [{"type": "webhook"}]}})"),
              HasSubstr("alerts.channels[0].url"));
}

}  // namespace
}  // namespace dynpool::test
