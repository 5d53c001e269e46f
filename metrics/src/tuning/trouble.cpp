#include "tuning/trouble.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <vector>

namespace dynpool::tuning {
namespace {

using namespace std::chrono_literals;

/// A single spell that lost no task is history after this long.
constexpr Duration forgotten_after = 10s;

Duration length_of(Samples samples) { return samples.back().time - samples.front().time; }

/// Newest first.
std::vector<Samples> spells_of_strain(Samples samples, const Settings& settings) {
  std::vector<Samples> spells;
  while (samples.size() > 1) {
    const Samples spell = last_strain(samples, settings);
    if (spell.size() > 1) spells.push_back(spell);
    samples = samples.first(samples.size() - std::max<std::size_t>(spell.size() - 1, 1));
  }
  return spells;
}

std::int64_t lost_in(Samples spell, const Settings& settings) {
  return lost_tasks(Window::between(spell.front(), spell.back()), settings);
}

std::int64_t backlog_of(Samples spell, const Settings& settings) {
  const std::int64_t lost = lost_in(spell, settings);
  // Whatever the samples show, the queue was full when it turned tasks away.
  return lost > 0 ? lost + settings.queue_capacity
                  : std::ranges::max(spell, {}, &Sample::queued).queued;
}

/// Whether the spell only works off what earlier settings left behind, and briskly.
bool is_inherited(Samples spell, const Settings& settings) {
  const Load load{spell};
  const auto drained = static_cast<double>(spell.front().queued - spell.back().queued);
  return drained > 0.1 * load.tasks &&
         lost_in(spell.subspan(std::min<std::size_t>(spell.size() - 1, 1)), settings) == 0;
}

}  // namespace

Duration tolerable_wait(const Settings& settings) {
  return settings.auto_tune.enabled ? settings.auto_tune.target_wait
                                    : settings.alerts.queue_wait_high.threshold / 2;
}

std::int64_t lost_tasks(const Window& window, const Settings& settings) {
  return window.rejected + (settings.queue_timeout > 0s ? window.dropped : 0);
}

bool is_strained(const Sample& from, const Sample& to, const Settings& settings) {
  const Window window = Window::between(from, to);
  const double nearly_full =
      settings.alerts.queue_saturated.threshold * static_cast<double>(to.queue_capacity);
  return lost_tasks(window, settings) > 0 || to.blocked_submitters > 0 ||
         (to.queued > 0 && static_cast<double>(to.queued) >= nearly_full) ||
         std::max(to.oldest_queued, mean(window.wait)) > tolerable_wait(settings);
}

Samples at_last_sizes(Samples samples) {
  const auto sizes = [](const Sample& sample) {
    return std::tuple{sample.core_pool_size, sample.max_pool_size, sample.queue_capacity};
  };
  const auto other = std::ranges::find_if(samples | std::views::reverse, [&](const Sample& sample) {
    return sizes(sample) != sizes(samples.back());
  });
  return {other.base(), samples.end()};
}

Samples last_strain(Samples samples, const Settings& settings) {
  std::size_t first = samples.size() - 1;
  while (first > 0 && is_strained(samples[first - 1], samples[first], settings)) --first;
  return samples.subspan(first);
}

std::optional<Trouble> find_trouble(Samples samples, const Settings& settings) {
  auto spells = spells_of_strain(samples, settings);
  if (!spells.empty() && spells.back().data() == samples.data() &&
      is_inherited(spells.back(), settings)) {
    spells.pop_back();
  }
  if (spells.empty()) return std::nullopt;

  const Samples newest = spells.front();
  const Duration calm = samples.back().time - newest.back().time;
  if (spells.size() == 1 && calm > forgotten_after && lost_in(newest, settings) == 0) {
    return std::nullopt;
  }

  // A spell that has outlasted those before it is no longer one more burst.
  const bool lasting =
      calm == 0s && std::all_of(spells.begin() + 1, spells.end(), [&](Samples earlier) {
        return length_of(newest) > length_of(earlier) * 3 / 2 + 1s;
      });
  const auto backlog = [&](Samples spell) { return backlog_of(spell, settings); };
  if (lasting) {
    // It began somewhere within its first interval, and may have grown since. Both dilute rates.
    const Samples period = latest(newest.size() > 3 ? newest.subspan(1) : newest, 5s, 500);
    return Trouble{period, period, backlog(newest)};
  }
  const Samples worst = std::ranges::max(spells, {}, backlog);
  return Trouble{samples, worst, backlog(worst)};
}

bool waits_beside_idle_threads(Samples samples, Duration wait) {
  const Sample& now = samples.back();
  if (now.peak_active < std::min(now.threads, now.max_pool_size)) return true;
  const auto waiting = [&](const Sample& sample) { return sample.oldest_queued > wait; };
  const auto needlessly = [&](const Sample& sample) {
    return waiting(sample) && sample.active < std::min(sample.threads, sample.max_pool_size);
  };
  // One sample may catch a thread that is just waking.
  return 2 * std::ranges::count_if(samples, needlessly) > std::ranges::count_if(samples, waiting);
}

}  // namespace dynpool::tuning
