#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "dynpool/stats.hpp"

namespace dynpool::detail {

/// Gives each task name of a pool a small number. Thread-safe; looking up takes no lock.
class TaskNames {
 public:
  /// Number 0 is no name, and 1 is for all names past the limit.
  static constexpr std::size_t capacity = max_task_names + 2;

  TaskNames();

  std::uint8_t number_of(std::string_view name);
  /// Printable. Backslashes are escaped too, so that no two names have the same.
  std::string_view label(std::uint8_t number) const noexcept { return entries_[number].label; }

 private:
  static constexpr std::uint8_t other = 1;
  static constexpr std::size_t longest = 100;
  struct Entry {
    std::string name;
    std::string label;
  };

  /// The slot that has the name's number, or the empty one where that belongs.
  std::atomic<std::uint8_t>& slot_of(std::string_view name, std::uint8_t& number) noexcept;
  std::uint8_t add(std::string_view name);

  std::array<std::atomic<std::uint8_t>, 128> slots_{};
  std::array<Entry, capacity> entries_;
  std::atomic<std::size_t> size_{1};
  std::mutex adding_;
};

}  // namespace dynpool::detail
