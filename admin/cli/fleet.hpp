#pragma once

#include <string>

#include "fleet_store.hpp"

// The subcommands of `fleet`, and what they share.
namespace dynpool::cli {

Exit fleet_status(FleetStore& store, const Arguments& arguments);
Exit fleet_set(FleetStore& store, const Arguments& arguments);
Exit fleet_rollback(FleetStore& store, const Arguments& arguments);

/// "corePoolSize=4 maxPoolSize=32", or "-".
std::string shown_settings(const SettingsPatch& settings);

}  // namespace dynpool::cli
