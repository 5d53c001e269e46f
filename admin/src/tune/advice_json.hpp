#pragma once

#include <nlohmann/json_fwd.hpp>

#include "dynpool/advice.hpp"

namespace dynpool::tune {

/// {"diagnosis", "explanation", "change"}, where the change is a body for PATCH.
nlohmann::ordered_json to_json(const Advice& advice);

}  // namespace dynpool::tune
