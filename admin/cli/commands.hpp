#pragma once

#include "command.hpp"

namespace dynpool::cli {

/// dynpoolctl itself: the global options and every command.
Command program();

Command list_command();
Command get_command();
Command top_command();
Command advise_command();
Command set_command();
Command history_command();
Command rollback_command();
Command alerts_command();
Command silence_command();
Command unsilence_command();
Command settings_command();
Command check_config_command();
Command fleet_command();

}  // namespace dynpool::cli
