#include "dynpool/history.hpp"

#include <algorithm>
#include <iterator>

namespace dynpool {
namespace {

constexpr std::size_t most_samples = 128;

// Steps are counted from the clock's epoch, so that a late sample does not delay those after it.
bool in_same_step(const Sample& a, const Sample& b, Duration step) {
  return a.time.time_since_epoch() / step == b.time.time_since_epoch() / step;
}

}  // namespace

void History::add(const Sample& sample) {
  if (samples_.size() >= 2 && in_same_step(samples_.end()[-2], samples_.back(), fine_step)) {
    samples_.back() = sample;
    return;
  }
  samples_.push_back(sample);
  forget_old();
}

void History::forget_old() {
  const auto begin_of_last = [this](Duration length) {
    return samples_.end() - std::ssize(last(length));
  };
  samples_.erase(samples_.begin(), begin_of_last(retention));

  // Thinning moves every later sample, so it waits until there is a batch to take out.
  if (samples_.size() < most_samples) return;
  const auto fine = begin_of_last(fine_retention);
  samples_.erase(
      std::unique(samples_.begin(), fine,
                  [](const Sample& a, const Sample& b) { return in_same_step(a, b, coarse_step); }),
      fine);
}

std::span<const Sample> History::last(Duration length) const {
  if (samples_.empty()) return {};
  const auto too_young = std::ranges::partition_point(
      samples_, [&](const Sample& sample) { return samples_.back().time - sample.time >= length; });
  return {too_young == samples_.begin() ? too_young : std::prev(too_young), samples_.end()};
}

Window History::window(Duration length) const {
  const auto covered = last(length);
  Window total;
  for (std::size_t i = 1; i < covered.size(); ++i) {
    total += Window::between(covered[i - 1], covered[i]);
  }
  return total;
}

}  // namespace dynpool
