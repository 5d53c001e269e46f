#include "dynpool/detail/printable.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace dynpool::detail {
namespace {

bool is_printable(char32_t code) {
  const auto within = [code](char32_t low, char32_t high) { return low <= code && code <= high; };
  const bool control = code < 0x20 || within(0x7f, 0x9f);
  const bool changes_layout = within(0x2028, 0x202e) || within(0x2066, 0x2069);
  const bool no_character = within(0xd800, 0xdfff) || code > 0x10ffff;
  return !control && !changes_layout && !no_character;
}

/// The length of the printable character that `text` starts with, or 0.
std::size_t printable_length(std::string_view text) {
  const auto first = static_cast<std::uint8_t>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(first));
  if (length == 0) return is_printable(first) ? 1 : 0;
  if (length == 1 || length > std::min<std::size_t>(text.size(), 4)) return 0;

  char32_t code = first & (0x7fU >> length);
  for (const char next : text.substr(1, length - 1)) {
    const auto byte = static_cast<std::uint8_t>(next);
    if ((byte & 0xc0U) != 0x80) return 0;
    code = code << 6 | (byte & 0x3fU);
  }
  constexpr std::array<char32_t, 5> least_by_length{0, 0, 0x80, 0x800, 0x10000};
  return code >= least_by_length.at(length) && is_printable(code) ? length : 0;
}

}  // namespace

std::string printable(std::string_view text, std::string_view escaped_too) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string result;
  while (!text.empty()) {
    const bool allowed = escaped_too.find(text[0]) == std::string_view::npos;
    const std::size_t length = allowed ? printable_length(text) : 0;
    const auto byte = static_cast<std::uint8_t>(text[0]);
    result += text.substr(0, length);
    if (length == 0) result += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

}  // namespace dynpool::detail
