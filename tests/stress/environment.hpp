#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace dynpool::test {

/// A number by which a run is made longer, or another.
inline std::int64_t from_environment(const char* name, std::int64_t otherwise) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoll(text) : otherwise;
}

inline std::uint64_t first_seed() {
  return static_cast<std::uint64_t>(from_environment("STRESS_SEED", 1));
}

}  // namespace dynpool::test
