#include "fleet/registrar.hpp"

#include <utility>

#include <nlohmann/json.hpp>

#include "fleet/retry.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace dynpool::fleet {
namespace {

/// A key under a lease, and what etcd is believed to hold of both.
class LeasedKey {
 public:
  LeasedKey(Etcd& etcd, std::string key, std::chrono::seconds time_to_live)
      : etcd_{&etcd}, key_{std::move(key)}, time_to_live_{time_to_live} {}

  TimePoint renewal() const { return renewal_; }
  const std::string& value() const { return value_; }

  void hold(const std::string& value, bool doubted, const std::stop_token& stop) try {
    if (std::chrono::steady_clock::now() >= renewal_) renew(stop);
    if (value == value_ && (!doubted || is_intact(stop))) return;
    value_.clear();
    etcd_->commit({.put = {{key_, value}}, .lease = lease_}, stop);
    value_ = value;
  } catch (...) {
    // The cause may be that the lease is gone.
    renewal_ = {};
    throw;
  }

 private:
  void renew(const std::stop_token& stop) {
    if (lease_ == 0 || !etcd_->renew(lease_, stop)) {
      value_.clear();
      lease_ = etcd_->grant(time_to_live_, stop);
    }
    renewal_ = std::chrono::steady_clock::now() + Duration{time_to_live_} / 3;
  }

  bool is_intact(const std::stop_token& stop) {
    const Entry entry = etcd_->get(key_, stop);
    if (entry.revision != 0 && entry.lease != lease_) {
      support::log_warning("fleet: {} was overwritten; does another instance have this name?",
                           key_);
    }
    return entry.lease == lease_ && entry.value == value_;
  }

  Etcd* etcd_;
  std::string key_;
  std::chrono::seconds time_to_live_;
  LeaseId lease_ = 0;
  TimePoint renewal_{};
  std::string value_;
};

}  // namespace

Registrar::Registrar(std::string instance)
    : registration_{.instance = std::move(instance),
                    .started = support::format_time(std::chrono::system_clock::now())} {}

void Registrar::publish(PoolReports pools) {
  const std::scoped_lock lock{mutex_};
  registration_.pools = std::move(pools);
  document_ = json::dump(to_json(registration_));
  wake_.notify_all();
}

PoolReports Registrar::published() const {
  const std::scoped_lock lock{mutex_};
  return registration_.pools;
}

void Registrar::verify() {
  const std::scoped_lock lock{mutex_};
  doubted_ = true;
  wake_.notify_all();
}

void Registrar::run(Etcd& etcd, const std::string& key, std::chrono::seconds time_to_live,
                    const std::stop_token& stop) {
  LeasedKey held{etcd, key, time_to_live};
  Retry retry{"register", Duration{time_to_live} / 3};
  std::unique_lock lock{mutex_};
  wake_.wait(lock, stop, [&] { return !document_.empty(); });
  while (!stop.stop_requested()) {
    const std::string document = document_;
    const bool doubted = std::exchange(doubted_, false);
    lock.unlock();
    try {
      held.hold(document, doubted, stop);
      retry.succeeded();
    } catch (const std::exception& error) {
      verify();
      retry.failed(error.what(), stop);
    }
    lock.lock();
    wake_.wait_until(lock, stop, held.renewal(),
                     [&] { return doubted_ || document_ != held.value(); });
  }
}

}  // namespace dynpool::fleet
