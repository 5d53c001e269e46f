#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace dynpool::test {

/// Choices that follow from a seed alone, with any standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_{seed} {}

  std::uint64_t seed() { return engine_(); }
  /// Both ends included.
  int between(int least, int most) {
    return least + static_cast<int>(engine_() % static_cast<std::uint64_t>(most - least + 1));
  }
  bool one_in(int odds) { return between(1, odds) == 1; }

  template <class Range>
  auto among(const Range& choices) {
    return choices.begin()[between(0, static_cast<int>(choices.size()) - 1)];
  }
  template <class T>
  T among(std::initializer_list<T> choices) {
    return among<std::initializer_list<T>>(choices);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace dynpool::test
