#pragma once

#include <span>

#include "changes/pool_record.hpp"
#include "control/identity.hpp"
#include "json/json.hpp"

namespace dynpool::api {

/// All that goes into the document of one pool.
struct PoolView {
  const Identity& identity;
  const std::string& name;
  const Layers& layers;
  const Stats& stats;
  const changes::Standing& standing;
  /// By the controller's clock.
  TimePoint now;
  /// Whether there is a state file.
  bool persistent;
};

json::Json to_json(const PoolView& pool);
json::Json to_json(std::span<const FieldChange> changes);
json::Json to_json(const ChangeRecord& record);

}  // namespace dynpool::api
