#pragma once

#include <variant>

#include <dynpool/admin_server.hpp>

#include "scenarios.hpp"

namespace demo {

struct Options {
  dynpool::AdminServer::Options server{};
  Scenario scenario{};
  dynpool::Duration duration = dynpool::Duration::max();
};

/// The options or, once help or an error has been printed, the status to exit with.
std::variant<Options, int> read_options(int argc, char** argv);

}  // namespace demo
