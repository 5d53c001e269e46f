#pragma once

#include "dynpool/advice.hpp"
#include "json/json.hpp"

namespace dynpool::tune {

/// {"diagnosis", "explanation", "change"}, where the change is a body for PATCH.
json::Json to_json(const Advice& advice);

}  // namespace dynpool::tune
