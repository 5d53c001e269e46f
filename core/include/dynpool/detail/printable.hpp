#pragma once

#include <string>
#include <string_view>

namespace dynpool::detail {

/// `text` as one line of valid UTF-8 that is safe on a terminal. Control characters, line
/// separators, direction overrides, stray bytes and those in `escaped_too` are written as \xNN.
std::string printable(std::string_view text, std::string_view escaped_too = {});

}  // namespace dynpool::detail
