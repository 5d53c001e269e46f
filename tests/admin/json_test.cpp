#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "json/settings.hpp"

namespace dynpool::json {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

/// The message with which `text` is refused as a `settings` object.
std::string json_refusal(std::string_view text) {
  try {
    const Json document = parse(text);
    read_edits(Node{document});
  } catch (const std::exception& error) {
    return error.what();
  }
  return "accepted";
}

SettingEdits edits_of(std::string_view text) {
  const Json document = parse(text);
  return read_edits(Node{document});
}

SettingsPatch patch_of(std::string_view text) { return with_edits({}, edits_of(text)); }

TEST(JsonReader, TakesBomCrlfAndComments) {
  EXPECT_EQ(parse("\xEF\xBB\xBF// note\r\n{\r\n \"a\": /* why */ 1\r\n}\r\n// end"),
            parse(R"({"a":1})"));
}

TEST(JsonReader, NamesTheLineOfASyntaxError) {
  EXPECT_THAT(json_refusal("{\r\n\"a\": 1\r\n\"b\": 2}"), HasSubstr("line 3"));
  EXPECT_EQ(json_refusal("{\n\"a\": 1,\n}"),
            "line 2, column 7: remove the comma after the last item");
  EXPECT_THAT(json_refusal("{\n\"a\": {"), HasSubstr("line 2, column 7: the text ends"));
  EXPECT_THAT(json_refusal(R"({"a": 1e999})"), HasSubstr("too large"));
  EXPECT_THAT(json_refusal("{maxPoolSize: 1}"), HasSubstr("need double quotes"));
  EXPECT_THAT(json_refusal("{} {}"), HasSubstr("line 1, column 4"));
  EXPECT_THAT(json_refusal(" \n"), HasSubstr("empty"));
}

TEST(JsonReader, NeverQuotesAValue) {
  for (const char* text : {"{\"token\": \"hunter2\n\"}", R"({"token": "hunter2\q"})",
                           R"({"token": "hunter2" x})", R"({"keepAlive": "hunter2"})"}) {
    EXPECT_THAT(json_refusal(text), Not(testing::AnyOf("accepted", HasSubstr("hunter2")))) << text;
  }
}

TEST(JsonReader, RefusesWhatIsAmbiguous) {
  EXPECT_EQ(json_refusal(R"({"a": {"b": 1, "c": [{"b": 1}], "b": 2}})"), R"(duplicate key "a.b")");
  EXPECT_THAT(json_refusal(std::string_view{"{}\0{", 4}), HasSubstr("NUL"));
  EXPECT_EQ(json_refusal(R"({"autoTune": {"minThreads": 1}, "autoTune.minThreads": 2})"),
            "autoTune.minThreads is given twice");
}

TEST(JsonReader, RefusesWhatIsPastItsLimits) {
  EXPECT_THAT(json_refusal(std::string(100'000, '[')), HasSubstr("32 levels"));
  EXPECT_THAT(json_refusal(std::string(default_max_bytes, ' ') + "{}"), HasSubstr("larger than"));
  std::string wide = "{";
  for (std::size_t i = 0; i <= max_members; ++i) wide += '"' + std::to_string(i) + "\":0,";
  EXPECT_THAT(json_refusal(wide), HasSubstr("more than 10000 keys"));
}

TEST(JsonSettings, SaysWhichKeyWasProbablyMeant) {
  for (const std::string key : {"maxPoolSzie", "max_pool_size", "maximumPoolSize", "max"}) {
    EXPECT_EQ(json_refusal("{\"" + key + "\": 1}"),
              key + R"( is not a known key; did you mean "maxPoolSize"?)");
  }
  EXPECT_EQ(json_refusal(R"({"alerts": {"taskStuck": {"treshold": "1s"}}})"),
            R"(alerts.taskStuck.treshold is not a known key; did you mean "threshold"?)");
  EXPECT_THAT(json_refusal(R"({"colour": 1})"), HasSubstr("the keys are corePoolSize, maxPool"));
  EXPECT_THAT(json_refusal(R"({"rejection": "CallerRuns"})"), HasSubstr(R"("caller_runs"?)"));
}

TEST(JsonSettings, TakesOnlyWholeNumbersAsCounts) {
  EXPECT_EQ(patch_of(R"({"queueCapacity": 1e3})").queue_capacity, 1000);
  for (const std::string value : {"4.7", "true", "\"4\"", "[4]", "9223372036854775808", "1e30"}) {
    EXPECT_THAT(json_refusal(R"({"maxPoolSize": )" + value + "}"),
                testing::StartsWith("maxPoolSize "));
  }
}

TEST(JsonSettings, ReadsBackWhatItWrites) {
  Settings settings{.keep_alive = 90s, .rejection = Rejection::block};
  settings.alerts.queue_saturated.threshold = 0.5;
  const Json written = to_json(settings);
  EXPECT_EQ(written["keepAlive"], "1m30s");
  EXPECT_EQ(written["alerts"]["queueSaturated"]["threshold"], 0.5);
  EXPECT_EQ(overlay(Settings{}, read_patch(Node{written})), settings);
}

TEST(JsonSettings, GivingTheTunerBoundsSwitchesItOn) {
  EXPECT_EQ(patch_of(R"({"autoTune": {"maxThreads": 8}})").auto_tune.enabled, true);
  EXPECT_EQ(patch_of(R"({"autoTune": {}})").auto_tune.enabled, true);
  EXPECT_EQ(patch_of(R"({"autoTune": {"maxThreads": 8, "enabled": false}})").auto_tune.enabled,
            false);
  EXPECT_EQ(patch_of(R"({"autoTune": false})").auto_tune.enabled, false);
  EXPECT_EQ(edits_of(R"({"autoTune": {"maxThreads": null}})").size(), 1);
}

TEST(JsonSettings, NullTakesAWholeGroupAway) {
  const SettingsPatch before = patch_of(R"({"maxPoolSize": 3, "alerts": {"taskStuck": false}})");
  EXPECT_EQ(before.alerts.task_stuck.enabled, false);
  EXPECT_EQ(with_edits(before, edits_of(R"({"alerts": null})")), SettingsPatch{.max_pool_size = 3});
}

}  // namespace
}  // namespace dynpool::json
