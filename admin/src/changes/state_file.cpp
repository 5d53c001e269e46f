#include "changes/state_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <nlohmann/json.hpp>
#include <system_error>

#include "config/files.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace dynpool::changes {
namespace {

constexpr std::int64_t state_format = 1;
constexpr std::size_t max_state_bytes = std::size_t{64} << 20;

/// A POSIX lock, because a forked child does not inherit it and the kernel drops it on any exit.
support::Descriptor claim(const std::filesystem::path& path) {
  const auto refuse = [&](std::string_view cause) {
    throw std::runtime_error{fmt::format("state file {}: {}", path.string(), cause)};
  };
  if (!is_directory(path.parent_path())) refuse("its directory does not exist");
  if (exists(path) && !is_regular_file(path)) refuse("not a regular file");
  try {
    auto lock = config::open_file(path.string() + ".lock", O_RDWR | O_CREAT | O_NOFOLLOW);
    if (::lockf(lock.get(), F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES)) {
      refuse("another process uses it; give each process its own");
    }
    return lock;
  } catch (const std::system_error& error) {
    // A full disk must not keep the service from starting.
    support::log_error("state file {}: {}", path.string(), error.what());
    return {};
  }
}

}  // namespace

// Absolute, because the program may change its directory.
StateFile::StateFile(const std::filesystem::path& path, Disk disk)
    : path_{path.empty() ? path : absolute(path)}, disk_{std::move(disk)} {
  if (!enabled()) return;
  lock_file_ = claim(path_);
  if (exists(path_)) load();
}

void StateFile::load() {
  try {
    const json::Json document =
        json::parse(config::read_file(path_, max_state_bytes), max_state_bytes);
    const json::Node root{document};
    if (root.at("format").integer(1) > state_format) {
      root.at("format").fail("is that of a later version of dynpool");
    }
    for (const auto& [name, section] : root.at("sections").members()) {
      sections_[name] = json::dump(section.value());
    }
  } catch (const std::exception& error) {
    keep_aside(error.what());
  }
}

void StateFile::keep_aside(std::string_view cause) {
  staged_ = true;
  std::string fate;
  if (!damaged_.exchange(true)) {
    const std::string aside = fmt::format("{}.damaged-{}", path_.string(),
                                          support::format_time(std::chrono::system_clock::now()));
    // A second link needs no room, and leaves the sound sections in place until the next write.
    std::error_code error;
    std::filesystem::create_hard_link(path_, aside, error);
    if (error) std::filesystem::rename(path_, aside, error);
    fate = error ? "; it could not be kept aside: " + error.message() : "; kept as " + aside;
  }
  support::log_error("state file {} is damaged: {}{}", path_.string(), cause, fate);
}

void StateFile::restore(std::string_view prefix,
                        const std::function<void(const std::string&, const json::Node&)>& read) {
  const std::scoped_lock lock{disk_mutex_, mutex_};
  std::erase_if(sections_, [&](const auto& section) {
    const auto& [name, text] = section;
    if (!name.starts_with(prefix)) return false;
    try {
      const json::Json value = json::parse(text, max_state_bytes);
      read(name.substr(prefix.size()), json::Node{value, name});
      return false;
    } catch (const std::exception& error) {
      keep_aside(error.what());
      return true;
    }
  });
}

void StateFile::store(const std::string& section, const json::Json& value) {
  if (!enabled()) return;
  std::string text = json::dump(value);
  const std::scoped_lock disk{disk_mutex_};
  std::unique_lock lock{mutex_};
  Sections next = sections_;
  lock.unlock();

  next[section] = text;
  write(next);
  lock.lock();
  sections_[section] = std::move(text);
}

void StateFile::stage(const std::string& section, const json::Json& value) {
  if (!enabled()) return;
  std::string text = json::dump(value);
  const std::scoped_lock lock{mutex_};
  staged_ = true;
  if (value.is_null()) {
    sections_.erase(section);
  } else {
    sections_[section] = std::move(text);
  }
}

void StateFile::flush() {
  const std::scoped_lock disk{disk_mutex_};
  std::unique_lock lock{mutex_};
  // Trying again after a refused store shows when the disk has recovered, and overwrites whatever a
  // late write has left there.
  if (!std::exchange(staged_, false) && healthy_) return;
  const Sections next = sections_;
  lock.unlock();
  try {
    write(next);
  } catch (const NotStored&) {
    // Reported by write(); being unhealthy brings the next flush back here.
  }
}

void StateFile::write(const Sections& sections) {
  std::string text = fmt::format(R"({{"format": {}, "sections": {{)", state_format);
  const char* separator = "\n";
  for (const auto& [name, section] : sections) {
    text += std::exchange(separator, ",\n") + json::dump(name) + ": " + section;
  }
  text += "\n}}\n";
  try {
    if (text.size() > max_state_bytes) {
      throw std::system_error{std::make_error_code(std::errc::file_too_large), "cannot write"};
    }
    disk_.replace(path_, std::move(text));
  } catch (const std::system_error& error) {
    if (healthy_.exchange(false)) {
      support::log_error("state file {}: {}", path_.string(), error.what());
    }
    throw NotStored{error.code().message()};
  }
  if (!healthy_.exchange(true)) support::log_info("state file {} is written again", path_.string());
}

}  // namespace dynpool::changes
