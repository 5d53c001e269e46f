#include "dynpool/layers.hpp"

#include <algorithm>

#include "dynpool/errors.hpp"

namespace dynpool {
namespace {

/// Two settings whose values can contradict each other, and how each gives way.
struct Conflict {
  std::string_view first;
  std::string_view second;
  /// Reads "<first> <rule> <second>".
  std::string_view rule;
  bool (*holds)(const Settings&);
  void (*yield_first)(Settings&);
  void (*yield_second)(Settings&);
};

constexpr std::array<Conflict, 3> conflicts{{
    {"corePoolSize", "maxPoolSize", "must not exceed",
     [](const Settings& s) { return s.core_pool_size > s.max_pool_size; },
     [](Settings& s) { s.core_pool_size = s.max_pool_size; },
     [](Settings& s) { s.max_pool_size = s.core_pool_size; }},
    {"rejection", "queueCapacity", "needs a queue to discard from, so cannot go with",
     [](const Settings& s) {
       return s.rejection == Rejection::discard_oldest && s.queue_capacity == 0;
     },
     [](Settings& s) { s.rejection = Rejection::discard; },
     [](Settings& s) { s.queue_capacity = 1; }},
    {"autoTune.minThreads", "autoTune.maxThreads", "must not exceed",
     [](const Settings& s) { return s.auto_tune.min_threads > s.auto_tune.max_threads; },
     [](Settings& s) { s.auto_tune.min_threads = s.auto_tune.max_threads; },
     [](Settings& s) { s.auto_tune.max_threads = s.auto_tune.min_threads; }},
}};

Settings stacked(const Layers& layers) {
  Settings settings;
  for (const SettingsPatch& patch : layers.patches) settings = overlay(settings, patch);
  return settings;
}

bool first_wins(const Layers& layers, const Conflict& conflict) {
  return layers.origin(*find_setting(conflict.first)) >
         layers.origin(*find_setting(conflict.second));
}

Settings merged(const Layers& layers) {
  Settings settings = stacked(layers);
  for (const Conflict& conflict : conflicts) {
    if (!conflict.holds(settings)) continue;
    (first_wins(layers, conflict) ? conflict.yield_second : conflict.yield_first)(settings);
  }
  return settings;
}

/// What a write to `layer` has to agree with.
Settings beneath(Layers layers, Layer layer) {
  std::fill(layers.patches.begin() + static_cast<int>(layer), layers.patches.end(),
            SettingsPatch{});
  layers.patches.at(static_cast<std::size_t>(Layer::tuner)) = {};
  return merged(layers);
}

void check_fields(const Layers& layers, const SettingsPatch& patch) {
  for (const SettingField& field : setting_fields()) {
    if (const auto value = field.find(patch)) field.check(*value, layers.limits);
  }
  if (patch.rejection == Rejection::custom && !layers.has_rejection_handler) {
    throw InvalidSettings{"rejection", "can be custom only in a pool that was made with a handler"};
  }
}

/// A conflict that the write does not touch arose beneath it, and must not block it.
void check_conflicts(const Layers& layers, const LayerWrite& write) {
  const Settings result = overlay(beneath(layers, write.layer), write.patch);
  const auto changes = [&](const SettingField& field) {
    return field.find(write.patch) != field.find(layers[write.layer]);
  };
  const auto with_value = [&](const SettingField& field) {
    return "(" + to_string(field.get(result)) + ")";
  };
  for (const Conflict& conflict : conflicts) {
    if (!conflict.holds(result)) continue;
    const SettingField& first = *find_setting(conflict.first);
    const SettingField& second = *find_setting(conflict.second);
    const std::string rule = with_value(first) + " " + std::string{conflict.rule} + " " +
                             second.name + " " + with_value(second);
    if (changes(first)) throw InvalidSettings{first.name, rule};
    if (changes(second))
      throw InvalidSettings{second.name, "is too small: " + first.name + " " + rule};
  }
}

/// The defaults, cut to fit the limits.
SettingsPatch default_patch(const Limits& limits) {
  Settings defaults;
  defaults.core_pool_size = defaults.max_pool_size = usable_cpus();
  SettingsPatch patch;
  for (const SettingField& field : setting_fields()) {
    SettingValue value = field.get(defaults);
    if (field.ceiling != nullptr) {
      value = std::min(std::get<std::int64_t>(value), limits.*field.ceiling);
    }
    field.put(patch, value);
  }
  return patch;
}

}  // namespace

std::string_view to_string(Layer layer) {
  constexpr std::array<std::string_view, layer_count> names{"code", "file", "fleet", "tuner",
                                                            "api"};
  return names.at(static_cast<std::size_t>(layer));
}

Layer Layers::origin(const SettingField& field) const {
  std::size_t index = layer_count - 1;
  while (index > 0 && !field.find(patches.at(index))) --index;
  return static_cast<Layer>(index);
}

const SettingField* Layers::yields_to(const SettingField& field) const {
  for (const Conflict& conflict : conflicts) {
    if (field.name != conflict.first && field.name != conflict.second) continue;
    if (!conflict.holds(stacked(*this))) continue;
    const std::string_view winner = first_wins(*this, conflict) ? conflict.first : conflict.second;
    if (winner != field.name) return find_setting(winner);
  }
  return nullptr;
}

Layers with_write(const Layers& layers, const LayerWrite& write) {
  if (write.if_version && *write.if_version != layers.version) {
    throw StaleVersion{*write.if_version, layers.version};
  }
  check_fields(layers, write.patch);

  // The code layer keeps every field.
  LayerWrite whole = write;
  if (write.layer == Layer::code) whole.patch = overlay(layers[Layer::code], write.patch);
  if (!write.allow_conflicts) check_conflicts(layers, whole);

  Layers next = layers;
  if (whole.patch != layers[write.layer]) {
    next.patches.at(static_cast<std::size_t>(write.layer)) = whole.patch;
    next.effective = merged(next);
    ++next.version;
  }
  next.version = std::max(next.version, write.min_version);
  return next;
}

Layers initial_layers(const SettingsPatch& code, const Limits& limits, bool has_rejection_handler) {
  if (limits.max_threads < 1 || limits.max_queued < 0) {
    throw InvalidSettings{"limits", "must allow at least 1 thread and 0 queued tasks"};
  }
  Layers layers{.limits = limits, .has_rejection_handler = has_rejection_handler};
  check_fields(layers, code);

  SettingsPatch patch = default_patch(limits);
  if (code.max_pool_size) patch.core_pool_size = code.max_pool_size;
  if (code.core_pool_size) patch.max_pool_size = std::max<std::int64_t>(*code.core_pool_size, 1);
  layers = with_write(layers, {.layer = Layer::code, .patch = overlay(patch, code)});
  layers.version = 1;
  return layers;
}

}  // namespace dynpool
