#pragma once

#include <chrono>
#include <concepts>
#include <thread>

namespace dynpool::test {

/// Long enough for a loaded machine under a sanitizer. Only a failing test waits it out.
inline constexpr std::chrono::seconds patience{30};

/// Polls `condition`, quickly at first, and says whether it held before the timeout.
template <std::predicate Condition>
[[nodiscard]] bool eventually(Condition condition, std::chrono::nanoseconds timeout = patience) {
  constexpr std::chrono::milliseconds longest_pause{25};
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  std::chrono::microseconds pause{50};
  while (!condition()) {
    if (std::chrono::steady_clock::now() >= deadline) return condition();
    std::this_thread::sleep_for(pause);
    if (pause < longest_pause) pause *= 2;
  }
  return true;
}

}  // namespace dynpool::test
