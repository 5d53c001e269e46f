#pragma once

#include <string>

namespace dynpool {

/// Who this process is in replies, notices and the fleet. Fixed at start.
struct Identity {
  std::string service;
  std::string instance;
};

}  // namespace dynpool
