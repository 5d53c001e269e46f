#include "tune/advice_json.hpp"

#include <nlohmann/json.hpp>

#include "json/settings.hpp"

namespace dynpool::tune {

json::Json to_json(const Advice& advice) {
  return {{"diagnosis", to_string(advice.diagnosis)},
          {"explanation", advice.explanation},
          {"change", json::to_json(advice.change)}};
}

}  // namespace dynpool::tune
