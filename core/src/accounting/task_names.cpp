#include "accounting/task_names.hpp"

#include "dynpool/detail/printable.hpp"

namespace dynpool::detail {

TaskNames::TaskNames() { add(other_task_name); }

std::uint8_t TaskNames::number_of(std::string_view name) {
  if (name.empty()) return 0;
  name = name.substr(0, longest);
  std::uint8_t number = 0;
  slot_of(name, number);
  return number != 0 ? number : add(name);
}

std::atomic<std::uint8_t>& TaskNames::slot_of(std::string_view name,
                                              std::uint8_t& number) noexcept {
  // With so few names, a look at three bytes tells most apart.
  const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(name[index]); };
  std::size_t index =
      name.size() * 37 + byte(0) * 13UL + byte(name.size() / 2) * 7UL + byte(name.size() - 1) * 3UL;
  for (;; ++index) {
    std::atomic<std::uint8_t>& slot = slots_[index % slots_.size()];
    number = slot.load(std::memory_order_acquire);
    if (number == 0 || entries_[number].name == name) return slot;
  }
}

std::uint8_t TaskNames::add(std::string_view name) {
  std::unique_lock lock{adding_, std::defer_lock};
  if (size_.load() < capacity) lock.lock();
  std::uint8_t number = 0;
  std::atomic<std::uint8_t>& slot = slot_of(name, number);
  if (number != 0) return number;
  if (size_.load() == capacity) return other;

  number = static_cast<std::uint8_t>(size_.load());
  entries_[number] = {std::string{name}, printable(name, "\\")};
  slot.store(number, std::memory_order_release);
  ++size_;
  return number;
}

}  // namespace dynpool::detail
