#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "platform/timekeeper.hpp"

namespace dynpool::detail {

/// A value that one thread at a time writes and any may read. Unlike std::atomic's, its
/// add() is a plain load and store.
template <class T>
class Published {
 public:
  T get() const noexcept { return value_.load(std::memory_order_acquire); }
  void set(T value) noexcept { value_.store(value, std::memory_order_release); }
  void add(T amount) noexcept { set(get() + amount); }

 private:
  std::atomic<T> value_{};
};

/// The highest value of the last 60 to 70 seconds, kept for each window of ten. One writer at a
/// time.
class RollingMax {
 public:
  static constexpr Stamp window = 10'000'000'000;

  void note(std::int64_t value, Stamp now) noexcept {
    if (value <= current_ && now < current_end_) [[likely]]
      return;
    Slot& slot = note_in(now / window, value);
    current_ = slot.value.get();
    current_end_ = (now / window + 1) * window;
  }

  /// For the writer: the highest value of the window of the last note, and when that ends.
  std::int64_t current() const noexcept { return current_; }
  Stamp current_end() const noexcept { return current_end_; }

  std::int64_t highest(Stamp now) const noexcept {
    std::int64_t highest = 0;
    for (const Slot& slot : slots_) {
      if (now / window - slot.number.get() < windows) highest = std::max(highest, slot.value.get());
    }
    return highest;
  }

  void absorb(const RollingMax& other) noexcept {
    for (const Slot& slot : other.slots_) note_in(slot.number.get(), slot.value.get());
  }

 private:
  static constexpr std::int64_t windows = 7;
  struct Slot {
    Published<std::int64_t> number;
    Published<std::int64_t> value;
  };

  Slot& note_in(std::int64_t number, std::int64_t value) noexcept {
    Slot& slot = slots_[static_cast<std::size_t>(number) % slots_.size()];
    if (number > slot.number.get() || (number == slot.number.get() && value > slot.value.get())) {
      slot.value.set(value);
      slot.number.set(number);
    }
    return slot;
  }

  std::int64_t current_ = 0;
  Stamp current_end_ = 0;
  std::array<Slot, windows> slots_;
};

}  // namespace dynpool::detail
