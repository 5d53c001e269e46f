#include "dynpool/errors.hpp"

namespace dynpool {

std::string_view to_string(Reason reason) {
  constexpr std::array<std::string_view, reason_count> names{
      "saturated", "caller_runs", "evicted", "shutdown", "no_thread", "cancelled", "expired"};
  return names.at(static_cast<std::size_t>(reason));
}

Rejected::Rejected(std::string_view pool, Reason reason)
    : std::runtime_error{"pool '" + std::string{pool} +
                         "' rejected the task: " + std::string{to_string(reason)}},
      reason_{reason} {}

TaskDropped::TaskDropped(Reason reason)
    : std::runtime_error{"the task never ran: " + std::string{to_string(reason)}},
      reason_{reason} {}

InvalidSettings::InvalidSettings(std::string_view field, std::string_view rule)
    : std::invalid_argument{std::string{field} + " " + std::string{rule}},
      field_size_{field.size()} {}

StaleVersion::StaleVersion(std::int64_t expected, std::int64_t actual)
    : std::runtime_error{"the settings are at version " + std::to_string(actual) + ", not " +
                         std::to_string(expected)} {}

}  // namespace dynpool
