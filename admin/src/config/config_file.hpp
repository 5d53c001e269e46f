#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "dynpool/pool.hpp"

namespace dynpool::config {

/// Keeps the file layer of each pool in step with a config file. Thread-safe, but one thread does
/// the polling.
///
/// It compares the file's content, found anew by its path each time. So an editor, a rename and a
/// swapped symlink are all one case, and a coarse timestamp hides nothing.
class ConfigFile {
 public:
  /// Reads the file, and checks it against the pools that exist. An empty path stands for an empty
  /// config. Throws BadConfig.
  ConfigFile(const std::filesystem::path& path, const std::vector<PoolHandle>& existing);

  bool enabled() const { return !path_.empty(); }

  /// The last good one.
  std::shared_ptr<const Config> current() const;

  /// Configures a pool, now and on each reload until it is released. A pool that `made_here` has no
  /// code with which the file could disagree.
  void adopt(const PoolHandle& pool, bool made_here);
  void release(const PoolHandle& pool);

  /// Applies the file, if it or a secret in it has changed, to all pools or to none. `accept` sees
  /// it first, and may refuse it by throwing.
  void poll(const std::function<void(const Config&)>& accept);

  /// Whether all of the file, as it is now, is in force.
  bool healthy() const { return healthy_; }
  std::int64_t reloads() const { return reloads_; }
  std::int64_t failures() const { return failures_; }

 private:
  struct Client {
    PoolHandle pool;
    bool made_here = false;
  };

  /// Reads `text_`, and notes the files from which it takes secrets.
  std::shared_ptr<const Config> parse();
  bool secrets_changed() const;
  void reload(const std::function<void(const Config&)>& accept);
  void write_to(const PoolHandle& pool);
  void report(std::string_view cause);

  const std::filesystem::path path_;
  std::atomic<bool> healthy_ = true;
  std::atomic<std::int64_t> reloads_ = 0;
  std::atomic<std::int64_t> failures_ = 0;

  /// The poller's own: what it last read, for how long that has been refused, and why.
  std::string text_;
  std::map<std::string, std::string> secrets_by_path_;
  std::int64_t failed_polls_ = 0;
  std::string reported_;

  mutable std::mutex mutex_;
  std::shared_ptr<const Config> config_ = std::make_shared<Config>();
  std::vector<Client> clients_;
};

}  // namespace dynpool::config
