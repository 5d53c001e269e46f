#pragma once

#include "server.hpp"

// The guard runs in the server. This only follows it, so Ctrl-C takes nothing away.
namespace dynpool::cli {

/// Whether the change that got this reply is on trial.
bool is_guarded(const Reply& change);

/// Shows progress until the guard of `change` has a verdict, and returns the pool as it then is.
/// Throws Failure if the verdict cannot be learnt.
Reply await_verdict(const Server& server, const Reply& change);

void print_verdict(const json::Node& guard);

}  // namespace dynpool::cli
