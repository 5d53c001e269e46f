#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace dynpool {

/// Why a pool did not run a task.
enum class Reason : std::uint8_t {
  saturated,    ///< No free thread and no queue slot.
  caller_runs,  ///< As `saturated`, and the submitter ran it.
  evicted,      ///< Pushed out of the queue by Rejection::discard_oldest.
  shutdown,     ///< Offered after shutdown, or left in the queue by shutdown_now.
  no_thread,    ///< A thread was needed and could not be started.
  cancelled,
  expired,  ///< Its deadline or the pool's queue timeout passed while it waited.
};
inline constexpr std::size_t reason_count = 7;

/// The reasons for which a task counts as rejected, and those for which it counts as dropped.
inline constexpr std::array rejected_reasons{Reason::saturated, Reason::caller_runs,
                                             Reason::evicted, Reason::shutdown, Reason::no_thread};
inline constexpr std::array dropped_reasons{Reason::cancelled, Reason::expired, Reason::shutdown};

std::string_view to_string(Reason reason);

/// Thrown to a submitter whose task the pool refuses.
class Rejected : public std::runtime_error {
 public:
  Rejected(std::string_view pool, Reason reason);
  Reason reason() const noexcept { return reason_; }

 private:
  Reason reason_;
};

/// Thrown by the future of a task that never ran.
class TaskDropped : public std::runtime_error {
 public:
  explicit TaskDropped(Reason reason);
  Reason reason() const noexcept { return reason_; }

 private:
  Reason reason_;
};

/// Thrown by the future that Future::within returns, if the result is late.
class TimedOut : public std::runtime_error {
 public:
  TimedOut() : std::runtime_error{"the result did not arrive in time"} {}
};

/// A setting breaks a rule. The message is the field's name, then the rule.
class InvalidSettings : public std::invalid_argument {
 public:
  InvalidSettings(std::string_view field, std::string_view rule);

  /// As in JSON: "maxPoolSize".
  std::string_view field() const noexcept { return {what(), field_size_}; }

 private:
  std::size_t field_size_;
};

/// The settings have changed since the version that a write was based on.
class StaleVersion : public std::runtime_error {
 public:
  StaleVersion(std::int64_t expected, std::int64_t actual);
};

}  // namespace dynpool
