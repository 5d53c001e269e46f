#pragma once

#include <functional>
#include <string>

#include "dynpool/duration.hpp"
#include "support/service_thread.hpp"

namespace dynpool::control {

/// A thread that calls `tick` once a period of real time. What `tick` throws is logged, and the
/// ticking goes on.
support::ServiceThread start_ticker(const std::string& name, Duration period,
                                    std::function<void()> tick);

}  // namespace dynpool::control
