#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "dynpool/duration.hpp"
#include "dynpool/notice.hpp"

namespace dynpool::notify {

/// How one attempt at a delivery went.
struct Outcome {
  enum class Kind : std::uint8_t { delivered, try_again, refused };

  Kind kind = Kind::delivered;
  /// Holds no address and no secret.
  std::string error{};
  /// The least time until the next attempt, if the receiver asked for that.
  Duration retry_after{};
};

/// At most `count` attempts in any `window`.
struct RateLimit {
  std::size_t count = 0;
  Duration window{};
};

/// What a receiver asks of its senders.
struct Pace {
  std::vector<RateLimit> limits{};
  /// How often it must hear again of the alerts that still fire. Zero: never.
  Duration resend{};
};

struct DeliveryCounts {
  std::uint64_t sent = 0;
  std::uint64_t failed_attempts = 0;
  std::uint64_t dropped = 0;
};

/// The alerts that have fired and are not yet resolved.
class FiringAlerts {
 public:
  void note(const Notice& notice);
  bool empty() const { return by_pool_and_name_.empty(); }
  std::vector<Notice> notices() const;

 private:
  std::map<std::pair<std::string, std::string>, Notice> by_pool_and_name_;
};

/// What goes out in one request: one notice, or all the alerts that are resent.
struct Parcel {
  std::vector<Notice> notices{};
  /// Told how the first attempt went. May be empty.
  std::function<void(const Outcome&)> report{};
  TimePoint queued_at{};
  int attempts = 0;
};

/// Decides what a channel sends, and when. It has no thread, clock or socket.
///
/// Alerts keep their order, so that none is resolved before it fires. They overtake notices of
/// changes, which are also the first to be dropped when the queue is full.
class Outbox {
 public:
  static constexpr std::size_t capacity = 1024;
  static constexpr int max_attempts = 10;
  static constexpr Duration first_back_off = std::chrono::milliseconds{500};
  static constexpr Duration max_back_off = std::chrono::minutes{1};
  static constexpr Duration max_age = std::chrono::minutes{15};

  explicit Outbox(Pace pace) : pace_{std::move(pace)} {}

  void push(Notice notice, TimePoint now, std::function<void(const Outcome&)> report = {});

  /// When take() will next have something, or TimePoint::max().
  TimePoint next_due() const;

  /// The parcel to send now, if any. It must be settled before the next is taken.
  std::optional<Parcel> take(TimePoint now);

  /// Returns whether the parcel will be tried again.
  bool settle(Parcel parcel, const Outcome& outcome, TimePoint now);

  const DeliveryCounts& counts() const { return counts_; }

 private:
  std::deque<Parcel>& queue_for(const Parcel& parcel);
  void drop_first(std::deque<Parcel>& queue);
  void drop_excess();
  void record_attempt(TimePoint now);

  Pace pace_;
  std::deque<Parcel> alerts_;
  std::deque<Parcel> changes_;
  FiringAlerts firing_;
  TimePoint resend_at_;
  TimePoint not_before_;
  /// As many of the latest as any limit looks back on, newest first.
  std::deque<TimePoint> attempts_;
  DeliveryCounts counts_;
};

}  // namespace dynpool::notify
