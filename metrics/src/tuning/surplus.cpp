#include "tuning/surplus.hpp"

#include <algorithm>
#include <utility>

#include "wording.hpp"

namespace dynpool::tuning {
namespace {

constexpr Duration first_shrink_delay = std::chrono::seconds{10};
constexpr int most_regrets = 5;

Duration shrink_delay(const Surplus& surplus) {
  return first_shrink_delay * (1 << surplus.regrets);
}

bool is_recent(TimePoint time, TimePoint now, const Surplus& surplus) {
  return now - time < 4 * shrink_delay(surplus);
}

}  // namespace

bool is_clearly_fewer(std::int64_t threads, std::int64_t size) {
  return static_cast<double>(threads) <= 0.92 * static_cast<double>(size);
}

std::optional<TunerStep> note_surplus(Surplus& surplus, TimePoint now, std::int64_t wanted) {
  surplus.most_wanted = std::max(surplus.most_wanted, wanted);
  const Duration spare = now - surplus.since;
  if (spare < shrink_delay(surplus)) return std::nullopt;
  if (!is_recent(surplus.last_regret, now, surplus))
    surplus.regrets = std::max(surplus.regrets - 1, 0);
  surplus.last_shrink = now;
  return TunerStep{surplus.most_wanted, "For " + wording::roughly(spare) + ", " +
                                            wording::counted(surplus.most_wanted, "thread") +
                                            " would have been enough."};
}

void note_growth(Surplus& surplus, TimePoint now, bool late) {
  const auto shrunk = std::exchange(surplus.last_shrink, std::nullopt);
  if (late && shrunk && is_recent(*shrunk, now, surplus)) {
    surplus.last_regret = now;
    surplus.regrets = std::min(surplus.regrets + 1, most_regrets);
  }
}

}  // namespace dynpool::tuning
