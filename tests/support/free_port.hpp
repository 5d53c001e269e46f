#pragma once

namespace dynpool::test {

/// A loopback port on which nothing listens. It stays reserved until this process ends: no test
/// running in parallel is given it, yet a server that sets SO_REUSEADDR can bind it.
int free_port();

}  // namespace dynpool::test
