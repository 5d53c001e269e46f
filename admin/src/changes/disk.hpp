#pragma once

#include <chrono>
#include <exception>
#include <filesystem>
#include <functional>
#include <future>
#include <string>
#include <string_view>

#include "config/files.hpp"
#include "dynpool/duration.hpp"

namespace dynpool::changes {

/// Replaces files without ever hanging on the disk, as a network volume can. Not thread-safe.
class Disk {
 public:
  using Replace = std::function<void(const std::filesystem::path&, std::string_view)>;

  Disk() = default;
  Disk(Replace replace, Duration patience) : replace_{std::move(replace)}, patience_{patience} {}

  /// As config::replace_file, but fails if that takes too long, and then at once for as long as
  /// that write goes on. A write that was given up on may still succeed.
  void replace(const std::filesystem::path& path, std::string content);

 private:
  Replace replace_ = config::replace_file;
  Duration patience_ = std::chrono::seconds{3};
  std::future<std::exception_ptr> unfinished_;
};

}  // namespace dynpool::changes
