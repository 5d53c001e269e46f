#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <stop_token>
#include <string>

#include "notify/outbox.hpp"
#include "support/service_thread.hpp"

namespace dynpool::notify {

/// Makes one attempt at a delivery. What it throws counts as a refusal.
using Sender = std::function<Outcome(std::span<const Notice>, const std::stop_token&)>;

/// An outbox with a thread of its own, so that no receiver holds up another. Thread-safe.
class Channel {
 public:
  Channel(std::string name, Pace pace, Sender send);

  const std::string& name() const { return name_; }
  DeliveryCounts counts() const;
  /// Why the last attempt failed, or nothing if it did not.
  std::string last_error() const;

  void push(Notice notice, std::function<void(const Outcome&)> report = {});

  /// Waits until nothing more is due before `deadline`, but no longer than that.
  void flush(TimePoint deadline);

 private:
  void run(const std::stop_token& stop);
  std::optional<Parcel> next_parcel(const std::stop_token& stop);
  Outcome attempt(const Parcel& parcel, const std::stop_token& stop) const;
  void settle(Parcel parcel, const Outcome& outcome);

  std::string name_;
  Sender send_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Outbox outbox_;
  bool sending_ = false;
  std::string last_error_;
  support::ServiceThread thread_;
};

}  // namespace dynpool::notify
