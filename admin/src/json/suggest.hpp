#pragma once

#include <span>
#include <string>
#include <string_view>

namespace dynpool::json {

/// `; did you mean "NAME"?` for the name that `word` most resembles, or "" if it resembles none.
std::string did_you_mean(std::string_view word, std::span<const std::string_view> names);

}  // namespace dynpool::json
