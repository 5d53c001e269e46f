#pragma once

#include <prometheus/metric_family.h>

#include <string>
#include <vector>

#include "http/router.hpp"
#include "notify/channel_config.hpp"
#include "notify/notifier.hpp"
#include "support/process_local.hpp"

namespace dynpool::notify {

/// Hands each notice to the log, the callback and every channel. Thread-safe.
///
/// Changes to settings are not logged here: whoever makes one logs it, without delay or loss.
class Dispatcher final : public Notifier {
 public:
  Dispatcher(std::string service, std::string instance, NoticeCallback callback = {});
  ~Dispatcher() override;

  /// Gives notices that are still queued a moment to go out, and then abandons them and all that
  /// follow. The callback has returned when it does. The destructor calls it too.
  void close();

  /// Replaces the channels. One that is unchanged keeps its queue.
  void configure(const std::vector<ChannelConfig>& channels);

  void notify(Notice notice) override;

  /// The counts of notices sent, failed and dropped, by channel.
  std::vector<prometheus::MetricFamily> collect() const;

  /// Adds POST /api/v1/alerts/test, which tries every channel and says how each fared.
  void add_routes(http::Router& router);

 private:
  class State;

  support::ProcessLocal<State> state_;
};

}  // namespace dynpool::notify
