#include "watch/stored_silences.hpp"

#include <nlohmann/json.hpp>

namespace dynpool::watch {
namespace {

constexpr const char* silences_section = "silences";

}  // namespace

StoredSilences::StoredSilences(changes::StateFile& state) : state_{&state} {
  state.restore(silences_section, [&](const std::string& rest, const json::Node& section) {
    if (!rest.empty()) return;
    for (const json::Node& item : section.items()) {
      by_pool_and_alert_[{item.at("pool").text(), item.at("alert").text()}] = {
          changes::read_date(item.at("untilUnixMs")), item.at("reason").text()};
    }
  });
}

void StoredSilences::recall(WatchedPool& watched) const {
  const changes::Date today = std::chrono::system_clock::now();
  for (const Alert alert : all_alerts) {
    const auto found =
        by_pool_and_alert_.find({watched.pool().name(), std::string{to_string(alert)}});
    if (found == by_pool_and_alert_.end() || found->second.until <= today) continue;
    const auto& [until, reason] = found->second;
    watched.alerts().silence(alert, Silence{after(watched.pool().now(), until - today), reason});
  }
}

void StoredSilences::keep(const WatchedPool& watched) {
  if (!state_->enabled()) return;
  const changes::Date today = std::chrono::system_clock::now();
  const PoolHandle& pool = watched.pool();
  std::erase_if(by_pool_and_alert_, [&](const auto& stored) {
    return stored.first.first == pool.name() || stored.second.until <= today;
  });
  for (const Alert alert : all_alerts) {
    if (const auto& silence = watched.alerts().status(alert).silence) {
      // One from a file may end on the calendar's last day.
      const Duration left = std::min(silence->until - pool.now(), changes::Date::max() - today);
      by_pool_and_alert_[{pool.name(), std::string{to_string(alert)}}] = {today + left,
                                                                          silence->reason};
    }
  }
  json::Json section = json::Json::array();
  for (const auto& [key, entry] : by_pool_and_alert_) {
    section.push_back({{"pool", key.first},
                       {"alert", key.second},
                       {"untilUnixMs", changes::unix_ms(entry.until)},
                       {"reason", entry.reason}});
  }
  state_->stage(silences_section, section);
}

}  // namespace dynpool::watch
