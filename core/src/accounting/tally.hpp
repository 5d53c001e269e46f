#pragma once

#include <array>
#include <cstdint>

#include "dynpool/errors.hpp"

namespace dynpool::detail {

/// An outcome other than completion.
struct Loss {
  enum class Kind : std::uint8_t { failed, rejected, dropped };

  static constexpr Loss failure() { return {Kind::failed, {}}; }
  static constexpr Loss rejection(Reason why) { return {Kind::rejected, why}; }
  static constexpr Loss drop(Reason why) { return {Kind::dropped, why}; }

  Kind kind;
  Reason reason;
};

/// The rare outcomes, counted under the pool's lock. Completions are what remains of the finished
/// tasks, so they need no counter of their own and the sums always agree.
struct Tally {
  /// The task had been accepted.
  void lose(Loss loss) noexcept {
    ++lost;
    ++counter_of(loss);
  }
  /// The task had not.
  void turn_away(Loss loss) noexcept {
    ++turned_away;
    ++counter_of(loss);
  }

  std::int64_t lost = 0;
  std::int64_t turned_away = 0;
  std::int64_t failed = 0;
  std::array<std::int64_t, reason_count> rejected{};
  std::array<std::int64_t, reason_count> dropped{};

 private:
  std::int64_t& counter_of(Loss loss) noexcept {
    if (loss.kind == Loss::Kind::failed) return failed;
    return (loss.kind == Loss::Kind::rejected ? rejected
                                              : dropped)[static_cast<std::size_t>(loss.reason)];
  }
};

}  // namespace dynpool::detail
