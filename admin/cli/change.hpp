#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "server.hpp"

// What every command that changes a pool has in common.
namespace dynpool::cli {

/// `parameters`, and then the terms of a change: --guard, --for, --dry-run and the rest.
std::vector<Parameter> with_change_options(std::vector<Parameter> parameters);

/// Sends a PATCH or a rollback of the pool on the command line, on the terms given there. Shows
/// what changed, and follows a guard to its verdict.
Exit make_change(const Server& server, const Arguments& arguments, http::Request request);

/// Of a pool's document.
void remark_on_warnings(const json::Node& pool);

}  // namespace dynpool::cli
