#pragma once

#include <map>
#include <optional>

#include "dynpool/setting_fields.hpp"
#include "json/node.hpp"

namespace dynpool::json {

/// What a document asks of a layer: for each setting that it names, a value, or none to take the
/// setting out of the layer. In the order of setting_fields().
using SettingEdits = std::map<const SettingField*, std::optional<SettingValue>>;

/// Reads a `settings` object, checking types but not ranges.
///
/// Groups are nested, or spelt with dots. `null` takes a setting or a whole group away. A group
/// that can be switched also takes `true` and `false`, and `autoTune` is switched on by any value
/// given in it unless `enabled` says otherwise.
SettingEdits read_edits(const Node& settings);

/// As read_edits, for a document that is a whole layer.
SettingsPatch read_patch(const Node& settings);

SettingsPatch with_edits(SettingsPatch patch, const SettingEdits& edits);

SettingValue read_value(const SettingField& field, const Node& value);

Json to_json(const SettingValue& value);
Json to_json(const Settings& settings);
/// read_patch reads it back.
Json to_json(const SettingsPatch& patch);

}  // namespace dynpool::json
