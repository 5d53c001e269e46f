#include "dynpool/duration.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

namespace dynpool {
namespace {

using namespace std::chrono_literals;

struct Unit {
  std::string_view suffix;
  Duration length;
  bool written;  // "90d" is easier to read than "12w6d"
};

constexpr std::array<Unit, 9> units{{{"y", 365 * 24h, false},
                                     {"w", 7 * 24h, false},
                                     {"d", 24h, true},
                                     {"h", 1h, true},
                                     {"m", 1min, true},
                                     {"s", 1s, true},
                                     {"ms", 1ms, true},
                                     {"us", 1us, true},
                                     {"ns", 1ns, true}}};

}  // namespace

std::string format_duration(Duration duration) {
  if (duration == 0s) return "0s";
  std::string text = duration < 0s ? "-" : "";
  for (const Unit& unit : units) {
    const auto count = duration / unit.length;
    if (!unit.written || count == 0) continue;
    text.append(std::to_string(count < 0 ? -count : count)).append(unit.suffix);
    duration %= unit.length;
  }
  return text;
}

std::optional<Duration> parse_duration(std::string_view text) {
  if (text == "0") return 0s;
  Duration total{};
  const auto* next_unit = units.begin();
  do {
    std::uint64_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc{}) return std::nullopt;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));

    const std::string_view suffix = text.substr(0, text.find_first_of("0123456789"));
    const auto* unit = std::ranges::find(next_unit, units.end(), suffix, &Unit::suffix);
    if (unit == units.end()) return std::nullopt;
    if (count > static_cast<std::uint64_t>((Duration::max() - total) / unit->length)) {
      return std::nullopt;
    }
    total += static_cast<Duration::rep>(count) * unit->length;
    text.remove_prefix(suffix.size());
    next_unit = unit + 1;
  } while (!text.empty());
  return total;
}

}  // namespace dynpool
