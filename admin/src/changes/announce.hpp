#pragma once

#include <string>

#include "dynpool/change_record.hpp"
#include "dynpool/notice.hpp"

namespace dynpool::changes {

/// Who reverts a guarded change.
inline constexpr const char* guard_actor = "guard";

/// "pool orders, version 7, by alice (api): maxPoolSize 16 -> 32 (for 10m); reason: peak"
std::string describe(const std::string& pool, const ChangeRecord& record);

Notice change_notice(const std::string& pool, const ChangeRecord& record);

}  // namespace dynpool::changes
