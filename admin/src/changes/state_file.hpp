#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>

#include "changes/disk.hpp"
#include "json/node.hpp"
#include "support/descriptor.hpp"

namespace dynpool::changes {

/// The state file could not be written.
class NotStored : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What must outlive the process, as named sections of one JSON file that is replaced atomically.
/// Thread-safe. With an empty path it holds and stores nothing.
class StateFile {
 public:
  /// Sets a damaged file aside and reports it. Throws std::runtime_error if the directory is
  /// missing or another process uses the file.
  explicit StateFile(const std::filesystem::path& path, Disk disk = {});

  bool enabled() const { return !path_.empty(); }

  /// Calls `read`, which must not use this object, with each section whose name starts with
  /// `prefix`, and the rest of that name. If it throws, the section is dropped and a copy of the
  /// file is kept aside.
  void restore(std::string_view prefix,
               const std::function<void(const std::string& rest, const json::Node&)>& read);

  /// Replaces a section and returns once it is on disk. Throws NotStored and changes nothing.
  void store(const std::string& section, const json::Json& value);

  /// Replaces a section, or with null removes it, at the next flush. It never waits for the disk.
  void stage(const std::string& section, const json::Json& value);

  /// Writes what is staged. A failure is reported, and the next flush tries again.
  void flush();

  /// Whether the last write succeeded.
  bool healthy() const { return healthy_; }
  /// Whether damage was found at start.
  bool damaged() const { return damaged_; }

 private:
  using Sections = std::map<std::string, std::string>;

  void load();
  void keep_aside(std::string_view cause);
  void write(const Sections& sections);

  const std::filesystem::path path_;
  support::Descriptor lock_file_;
  std::atomic<bool> healthy_ = true;
  std::atomic<bool> damaged_ = false;

  /// Held while writing, and taken before `mutex_`.
  std::mutex disk_mutex_;
  Disk disk_;
  std::mutex mutex_;
  /// As text, so that a write serialises only the section that changed.
  Sections sections_;
  bool staged_ = false;
};

}  // namespace dynpool::changes
