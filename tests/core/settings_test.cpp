#include "core/fixture.hpp"
#include "dynpool/layers.hpp"
#include "dynpool/sizing.hpp"
#include "settings/cpu_quota.hpp"
#include "support/temp_dir.hpp"

namespace dynpool::test {
namespace {

TEST(Settings, DefaultsFollowTheUsableCpusAndAnOmittedSizeTheOther) {
  const auto effective = [](const SettingsPatch& patch) { return initial_layers(patch).effective; };
  EXPECT_EQ(effective({}),
            (Settings{.core_pool_size = usable_cpus(), .max_pool_size = usable_cpus()}));
  EXPECT_EQ(effective({.core_pool_size = 500}).max_pool_size, 500);
  EXPECT_EQ(effective({.max_pool_size = 1}).core_pool_size, 1);
  EXPECT_EQ(effective({.core_pool_size = 0}).max_pool_size, 1);
}

TEST(Settings, ARefusedChangeNamesTheFieldAndChangesNothing) {
  Pool pool{"pool", sizes(2, 4, 8), {.limits = {.max_threads = 64}}};
  const Settings before = pool.settings();
  const std::vector<std::pair<SettingsPatch, std::string>> cases{
      {{.core_pool_size = -1}, "corePoolSize must be at least 0, but is -1"},
      {{.max_pool_size = 0}, "maxPoolSize must be at least 1, but is 0"},
      {{.max_pool_size = 65}, "maxPoolSize must be at most 64"},
      {{.core_pool_size = 5, .queue_capacity = 1},
       "corePoolSize (5) must not exceed maxPoolSize (4)"},
      {{.max_pool_size = 1}, "maxPoolSize is too small"},
      {{.queue_capacity = 10'000'001}, "queueCapacity must be at most 10000000"},
      {{.keep_alive = -1s}, "keepAlive must be at least 0s, but is -1s"},
      {{.rejection = Rejection::custom}, "rejection can be custom only"},
      {{.alerts = {.queue_saturated = {.threshold = 1.5}}}, "alerts.queueSaturated.threshold"}};
  for (const auto& refused : cases) {
    EXPECT_THAT([&] { pool.reconfigure(refused.first); },
                ThrowsMessage<InvalidSettings>(HasSubstr(refused.second)));
  }
  EXPECT_EQ(pool.settings(), before);
  EXPECT_EQ(pool.stats().settings_version, 1);
}

TEST(Settings, EveryFieldRoundTripsThroughItsDescription) {
  SettingsPatch patch;
  for (const SettingField& field : setting_fields()) {
    EXPECT_EQ(field.find(patch), std::nullopt) << field.name << " shares a member with another";
    field.put(patch, field.get({}));
    EXPECT_EQ(field.find(patch), field.get({}));
    EXPECT_EQ(find_setting(field.name), &field);
  }
  EXPECT_EQ(overlay(Settings{.core_pool_size = 9, .keep_alive = 1s}, patch), Settings{});
}

const SettingField& core_field() { return *find_setting("corePoolSize"); }
const SettingField& max_field() { return *find_setting("maxPoolSize"); }

TEST(Layers, TheHighestLayerDecidesAndAHiddenWriteShowsLater) {
  Pool pool{"pool", sizes(2, 4, 8)};
  pool.write_layer({.layer = Layer::api, .patch = {.max_pool_size = 32}});
  pool.write_layer({.layer = Layer::file, .patch = {.max_pool_size = 16}});
  EXPECT_EQ(pool.reconfigure({.max_pool_size = 8}).max_pool_size, 32);
  EXPECT_EQ(pool.layers().origin(max_field()), Layer::api);
  EXPECT_EQ(pool.layers().origin(core_field()), Layer::code);
  EXPECT_EQ(pool.stats().overridden_settings, 1);
  EXPECT_EQ(pool.write_layer({.layer = Layer::api}).effective.max_pool_size, 16);
}

TEST(Layers, InAConflictTheLowerFieldYieldsVisiblyAndBlocksNoOtherWrite) {
  Layers layers = initial_layers(sizes(2, 16, 8));
  layers = with_write(layers, {.layer = Layer::api, .patch = {.core_pool_size = 10}});
  layers = with_write(layers, {.layer = Layer::file, .patch = {.max_pool_size = 4}});
  EXPECT_EQ(layers.effective.max_pool_size, 10);
  EXPECT_EQ(layers.yields_to(max_field()), &core_field());
  EXPECT_EQ(layers.yields_to(core_field()), nullptr);
  EXPECT_NO_THROW(with_write(layers, {.patch = {.core_pool_size = 10, .queue_capacity = 1}}));
}

TEST(Layers, AWriteIsJudgedWithoutTheTuner) {
  Layers layers = initial_layers(sizes(2, 4, 8));
  layers = with_write(layers, {.layer = Layer::tuner, .patch = sizes(50, 50, 8)});
  EXPECT_THROW(with_write(layers, {.patch = {.core_pool_size = 10}}), InvalidSettings);
  EXPECT_EQ(with_write(layers, {.patch = {.max_pool_size = 8}}).effective.core_pool_size, 8);
}

TEST(Layers, AStaleVersionIsRefused) {
  const Layers layers = with_write(initial_layers({}), {.patch = {.queue_capacity = 1}});
  EXPECT_THROW(with_write(layers, {.if_version = 1}), StaleVersion);
  EXPECT_EQ(with_write(layers, {.if_version = 2}).version, 3);
}

TEST(Durations, ReadAndWriteAsInPrometheus) {
  for (const char* text : {"0s", "250ms", "1m30s", "2d3h", "1ms500us", "106751d23h47m16s854ms"}) {
    EXPECT_EQ(format_duration(parse_duration(text).value()), text);
  }
  EXPECT_EQ(parse_duration("1w"), 168h);
  for (const char* text : {"", "5", "s", "1.5s", "-1s", "1s1m", "1s1s", "1 s", "300y", "1S"}) {
    EXPECT_EQ(parse_duration(text), std::nullopt) << text;
  }
}

TEST(Sizing, FollowsLittlesLaw) {
  EXPECT_EQ(size_for({.rate = 800,
                      .peak_rate = 1000,
                      .run_time = 100ms,
                      .response_budget = 1s,
                      .utilisation = 1}),
            (SettingsPatch{.core_pool_size = 80, .max_pool_size = 100, .queue_capacity = 720}));
  EXPECT_EQ(size_for_cpu_bound().max_pool_size, usable_cpus() + 1);
  EXPECT_THROW(size_for({.rate = 1, .run_time = 2s, .response_budget = 1s}), std::invalid_argument);
}

TEST(Sizing, ThePresetsAreValidAndBounded) {
  EXPECT_EQ(initial_layers(presets::single()).effective, Settings{});
  EXPECT_EQ(initial_layers(presets::fixed(4)).effective.queue_capacity, 1024);
  EXPECT_EQ(initial_layers(presets::cached()).effective,
            (Settings{.core_pool_size = 0, .max_pool_size = 256, .queue_capacity = 0}));
}

TEST(CpuQuota, IsTheTightestOnTheWayUpInCgroupV2) {
  const TempDir root;
  root.write("proc/self/mountinfo", "30 25 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 none rw\n");
  root.write("proc/self/cgroup", "0::/pods/app\n");
  root.write("sys/fs/cgroup/pods/app/cpu.max", "max 100000\n");
  EXPECT_EQ(detail::cpu_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/pods/cpu.max", "150000 100000\n");
  root.write("sys/fs/cgroup/cpu.max", "400000 100000\n");
  EXPECT_EQ(detail::cpu_quota(root.path()), 1.5);
}

TEST(CpuQuota, IsFoundInAContainersOwnSubtreeInCgroupV1) {
  const TempDir root;
  root.write("proc/self/mountinfo",
             "31 25 0:27 /docker/1 /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
             "32 25 0:28 /docker/1 /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu,cpuacct\n");
  root.write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/1\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(detail::cpu_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(detail::cpu_quota(root.path()), 0.5);
}

}  // namespace
}  // namespace dynpool::test
