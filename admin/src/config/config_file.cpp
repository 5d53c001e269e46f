#include "config/config_file.hpp"

#include <algorithm>

#include "dynpool/layers.hpp"
#include "support/log.hpp"

namespace dynpool::config {
namespace {

void check_fit(const Config& config, const PoolHandle& pool, bool made_here) {
  try {
    with_write(pool.layers(), {.layer = Layer::file,
                               .patch = config.settings_of(pool.name()),
                               .allow_conflicts = made_here});
  } catch (const InvalidSettings& error) {
    throw std::invalid_argument{
        config.pools.contains(pool.name())
            ? fmt::format("pools.{}.{}", pool.name(), error.what())
            : fmt::format("defaults.{} in pool {}", error.what(), pool.name())};
  }
}

}  // namespace

// Absolute, because the program may change its directory. Not canonical, because a symlink on the
// way may be swapped.
ConfigFile::ConfigFile(const std::filesystem::path& path, const std::vector<PoolHandle>& existing)
    : path_{path.empty() ? path : absolute(path)} {
  if (!enabled()) return;
  try {
    text_ = read_text(path_);
    config_ = parse();
    for (const PoolHandle& pool : existing) check_fit(*config_, pool, /*made_here=*/false);
  } catch (const std::exception& error) {
    throw BadConfig{path_, error.what()};
  }
}

std::shared_ptr<const Config> ConfigFile::current() const {
  const std::scoped_lock lock{mutex_};
  return config_;
}

void ConfigFile::adopt(const PoolHandle& pool, bool made_here) {
  if (!enabled()) return;
  {
    const std::scoped_lock lock{mutex_};
    clients_.push_back({pool, made_here});
  }
  // A reload from here on finds the pool, and its write waits for the pool's constructor.
  write_to(pool);
}

void ConfigFile::release(const PoolHandle& pool) {
  const std::scoped_lock lock{mutex_};
  std::erase_if(clients_, [&](const Client& client) { return client.pool == pool; });
}

void ConfigFile::poll(const std::function<void(const Config&)>& accept) {
  // A refused file may come to fit without changing, as when a secret that it names appears.
  constexpr std::int64_t polls_between_retries = 20;

  if (!enabled()) return;
  ++failed_polls_;
  try {
    const std::string previous = std::exchange(text_, {});
    text_ = read_text(path_);
    const bool failing = failed_polls_ > 1;
    const bool retry = failed_polls_ == 2 || failed_polls_ % polls_between_retries == 0;
    if (text_ != previous || text_.empty() || retry || secrets_changed()) {
      reload(accept);
    } else if (failing) {
      return;
    }
    failed_polls_ = 0;
    reported_.clear();
  } catch (const std::exception& error) {
    // A file that is caught in the middle of being saved is whole again by the next poll.
    if (failed_polls_ > 1 && std::exchange(reported_, error.what()) != error.what()) {
      report(reported_ + "; the last good settings stay in force");
    }
  }
}

std::shared_ptr<const Config> ConfigFile::parse() {
  secrets_by_path_.clear();
  const auto read_and_note = [this](const std::string& path) {
    return secrets_by_path_.try_emplace(path, http::read_secret_file(path)).first->second;
  };
  return std::make_shared<const Config>(read_config(text_, {.file = read_and_note}));
}

bool ConfigFile::secrets_changed() const try {
  return std::ranges::any_of(secrets_by_path_, [](const auto& known) {
    return http::read_secret_file(known.first) != known.second;
  });
} catch (const std::runtime_error&) {
  return true;  // The reload will say which key is at fault.
}

void ConfigFile::reload(const std::function<void(const Config&)>& accept) {
  const auto next = parse();
  std::unique_lock lock{mutex_};
  std::vector<Client> clients = clients_;
  lock.unlock();
  for (const Client& client : clients) check_fit(*next, client.pool, client.made_here);
  accept(*next);

  lock.lock();
  config_ = next;
  clients = clients_;
  lock.unlock();
  healthy_ = true;
  for (const Client& client : clients) write_to(client.pool);
  ++reloads_;
  support::log_info("config file {} reloaded", path_.string());
}

void ConfigFile::write_to(const PoolHandle& pool) {
  try {
    // By now nobody could correct a conflict with the code, so the code gives way.
    pool.write_layer({.layer = Layer::file,
                      .patch = current()->settings_of(pool.name()),
                      .actor = "config",
                      .allow_conflicts = true});
  } catch (const InvalidSettings& error) {
    report(fmt::format("not applied to pool {}: {}", pool.name(), error.what()));
  }
}

void ConfigFile::report(std::string_view cause) {
  support::log_error("{}", BadConfig{path_, cause}.what());
  ++failures_;
  healthy_ = false;
}

}  // namespace dynpool::config
