#include "notify/dispatcher.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <system_error>
#include <utility>

#include "http/problem.hpp"
#include "notify/channel_trial.hpp"
#include "notify/senders.hpp"
#include "support/log.hpp"

namespace dynpool::notify {

class Dispatcher::State {
 public:
  State(std::string service, std::string instance, NoticeCallback callback)
      : service_{std::move(service)}, instance_{std::move(instance)} {
    built_in_.push_back({{.name = log_channel_name, .changes = false},
                         std::make_shared<Channel>(log_channel_name, Pace{}, log_sender())});
    if (callback) {
      built_in_.push_back({{.name = callback_channel_name},
                           std::make_shared<Channel>(callback_channel_name, Pace{},
                                                     callback_sender(std::move(callback)))});
    }
    entries_ = built_in_;
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() { close(); }

  void close() {
    if (built_in_.empty()) return;
    const TimePoint deadline = std::chrono::steady_clock::now() + shutdown_grace;
    for (const std::shared_ptr<Channel>& channel : channels()) channel->flush(deadline);
    built_in_.front().channel->flush(TimePoint::max());  // The log is never cut short.
    // A callback that is still running may cause another notice, which must find no channel.
    std::unique_lock lock{mutex_};
    entries_.clear();
    lock.unlock();
    built_in_.clear();
  }

  void configure(const std::vector<ChannelConfig>& configs) {
    std::vector<Entry> entries = built_in_;  // Ends up with the old ones, to stop them unlocked.
    const std::lock_guard lock{mutex_};
    for (const ChannelConfig& config : configs) {
      const auto kept = std::ranges::find(entries_, config, &Entry::config);
      try {
        entries.push_back(kept == entries_.end() ? start(config) : *kept);
      } catch (const std::system_error& error) {
        support::log_error("channel {} cannot be started: {}", config.name, error.what());
      }
    }
    entries_.swap(entries);
  }

  void notify(Notice notice) {
    notice.service = service_;
    notice.instance = instance_;
    const std::lock_guard lock{mutex_};
    firing_.note(notice);
    for (const auto& [config, channel] : entries_) {
      if (notice.kind != Notice::Kind::changed || config.changes) channel->push(notice);
    }
  }

  std::vector<std::shared_ptr<Channel>> channels() const {
    const std::lock_guard lock{mutex_};
    std::vector<std::shared_ptr<Channel>> all(entries_.size());
    std::ranges::transform(entries_, all.begin(), &Entry::channel);
    return all;
  }

  http::Response send_test(const std::string& actor) {
    // One at a time, so that a thread is always left for changes to settings.
    const std::unique_lock only_test{testing_, std::try_to_lock};
    if (!only_test) throw http::Problem{409, "another test notice is on its way"};
    const Notice notice{.kind = Notice::Kind::test,
                        .name = "TestNotice",
                        .service = service_,
                        .instance = instance_,
                        .summary = actor + " is testing this channel. Nothing is wrong."};
    return try_channels(channels(), notice, test_patience);
  }

 private:
  struct Entry {
    ChannelConfig config;
    std::shared_ptr<Channel> channel;
  };

  static constexpr std::chrono::milliseconds shutdown_grace{500};
  static constexpr std::chrono::seconds test_patience{3};

  /// A new channel hears first of the alerts that are firing.
  Entry start(const ChannelConfig& config) const {
    auto channel =
        std::make_shared<Channel>(config.name, dialect_of(config.type).pace, http_sender(config));
    for (Notice& notice : firing_.notices()) channel->push(std::move(notice));
    return {config, std::move(channel)};
  }

  std::string service_;
  std::string instance_;
  std::mutex testing_;
  mutable std::mutex mutex_;
  FiringAlerts firing_;
  std::vector<Entry> entries_;
  std::vector<Entry> built_in_;
};

Dispatcher::Dispatcher(std::string service, std::string instance, NoticeCallback callback)
    : state_{support::make_process_local<State>(std::move(service), std::move(instance),
                                                std::move(callback))} {}

Dispatcher::~Dispatcher() = default;

void Dispatcher::close() { state_->close(); }

void Dispatcher::configure(const std::vector<ChannelConfig>& channels) {
  state_->configure(channels);
}

void Dispatcher::notify(Notice notice) { state_->notify(std::move(notice)); }

std::vector<prometheus::MetricFamily> Dispatcher::collect() const {
  const std::vector<std::shared_ptr<Channel>> channels = state_->channels();
  const auto family = [&](const char* name, const char* help,
                          std::uint64_t DeliveryCounts::* count) {
    prometheus::MetricFamily result{name, help, prometheus::MetricType::Counter, {}};
    for (const std::shared_ptr<Channel>& channel : channels) {
      prometheus::ClientMetric& metric = result.metric.emplace_back();
      metric.label = {{"channel", channel->name()}};
      metric.counter.value = static_cast<double>(channel->counts().*count);
    }
    return result;
  };
  return {family("dynpool_notices_sent_total", "Notices that a channel has delivered.",
                 &DeliveryCounts::sent),
          family("dynpool_notice_failures_total", "Attempts at a delivery that failed.",
                 &DeliveryCounts::failed_attempts),
          family("dynpool_notices_dropped_total", "Notices that a channel has given up on.",
                 &DeliveryCounts::dropped)};
}

void Dispatcher::add_routes(http::Router& router) {
  router.add(
      {.method = "POST",
       .pattern = "/api/v1/alerts/test",
       .needs = http::Permission::write,
       .handler = [this](const http::Call& call) { return state_->send_test(call.caller.actor); }});
}

}  // namespace dynpool::notify
