#include "notify/channel_trial.hpp"

#include <nlohmann/json.hpp>

#include <future>

#include "json/json.hpp"

namespace dynpool::notify {

http::Response try_channels(const std::vector<std::shared_ptr<Channel>>& channels,
                            const Notice& notice, Duration patience) {
  // Shared with the channels, which may report long after this has returned.
  const auto reports = std::make_shared<std::vector<std::promise<Outcome>>>(channels.size());
  std::vector<std::future<Outcome>> outcomes;
  for (std::size_t i = 0; i < channels.size(); ++i) {
    outcomes.push_back((*reports)[i].get_future());
    channels[i]->push(notice,
                      [reports, i](const Outcome& outcome) { (*reports)[i].set_value(outcome); });
  }

  const TimePoint deadline = std::chrono::steady_clock::now() + patience;
  json::Json results = json::Json::array();
  for (std::size_t i = 0; i < channels.size(); ++i) {
    json::Json result{{"name", channels[i]->name()}, {"status", "pending"}};
    std::string error;
    if (outcomes[i].wait_until(deadline) == std::future_status::ready) {
      const Outcome outcome = outcomes[i].get();
      result["status"] = outcome.kind == Outcome::Kind::delivered ? "delivered" : "failed";
      error = outcome.error;
    } else {
      error = channels[i]->last_error();
    }
    if (!error.empty()) result["error"] = error;
    results.push_back(std::move(result));
  }
  return {.body = json::dump({{"channels", results}}) + '\n'};
}

}  // namespace dynpool::notify
