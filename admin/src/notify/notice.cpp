#include "dynpool/notice.hpp"

#include <array>

namespace dynpool {

std::string_view to_string(Notice::Kind kind) {
  constexpr std::array<std::string_view, 4> names{"firing", "resolved", "changed", "test"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace dynpool
