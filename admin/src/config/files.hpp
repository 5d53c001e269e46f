#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "support/descriptor.hpp"

namespace dynpool::config {

/// As open(2), closed on exec and private to the user. Throws std::system_error.
support::Descriptor open_file(const std::filesystem::path& path, int flags);

/// The content of a regular file of at most `max_bytes`. Throws std::runtime_error, whose message
/// leaves the path to the caller.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Gives `path` this content, durably. After a crash at any moment the file is whole, old or new.
/// Throws std::system_error.
void replace_file(const std::filesystem::path& path, std::string_view content);

}  // namespace dynpool::config
