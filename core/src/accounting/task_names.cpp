#include "accounting/task_names.hpp"

#include <algorithm>
#include <bit>

namespace dynpool::detail {
namespace {

/// The length of the printable UTF-8 character that `text` starts with, or 0.
std::size_t printable_prefix(std::string_view text) {
  const auto byte = [&](std::size_t index) -> char32_t {
    return index < text.size() ? static_cast<unsigned char>(text[index]) : 0;
  };
  if (byte(0) < 0x80) return byte(0) >= ' ' && byte(0) != 0x7f && byte(0) != '\\' ? 1 : 0;

  const auto length = static_cast<std::size_t>(std::countl_one(static_cast<std::uint8_t>(text[0])));
  if (length < 2 || length > 4) return 0;
  char32_t code = byte(0) & (0x7fU >> length);
  for (std::size_t index = 1; index < length; ++index) {
    if ((byte(index) & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte(index) & 0x3f);
  }
  constexpr std::array<char32_t, 5> least_by_length{0, 0, 0xa0, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  return code >= least_by_length.at(length) && code <= 0x10ffff && !surrogate ? length : 0;
}

std::string label_for(std::string_view name) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string label;
  while (!name.empty()) {
    const std::size_t length = printable_prefix(name);
    const auto byte = static_cast<unsigned char>(name[0]);
    label += name.substr(0, length);
    if (length == 0) label += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    name.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return label;
}

}  // namespace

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
  entries_[number] = {std::string{name}, label_for(name)};
  slot.store(number, std::memory_order_release);
  ++size_;
  return number;
}

}  // namespace dynpool::detail
