#include "dynpool/pool.hpp"

#include <stdexcept>

#include "dynpool/registry.hpp"
#include "engine/engine.hpp"

namespace dynpool {

const std::shared_ptr<detail::Engine>& detail::engine_of(const PoolHandle& pool) {
  return pool.engine_;
}

const std::string& PoolHandle::name() const { return engine_->name(); }
Settings PoolHandle::settings() const { return engine_->settings(); }
Stats PoolHandle::stats() const { return engine_->stats(); }
std::vector<WorkerInfo> PoolHandle::workers() const { return engine_->workers(); }
TimePoint PoolHandle::now() const { return engine_->now(); }
Layers PoolHandle::layers() const { return engine_->layers(); }
Layers PoolHandle::write_layer(const LayerWrite& write) const { return engine_->write(write); }
int PoolHandle::prestart() const { return engine_->prestart(); }
void PoolHandle::shutdown() const { engine_->shutdown(); }
std::int64_t PoolHandle::shutdown_now() const { return engine_->shutdown_now(); }

ScheduleOn PoolHandle::schedule(const TaskOptions& options) const {
  return {detail::share(engine_), options};
}

bool PoolHandle::is_current() const {
  return detail::this_thread_role.worker != nullptr &&
         detail::this_thread_role.engine == engine_.get();
}

Settings PoolHandle::reconfigure(const SettingsPatch& patch) const {
  return write_layer({.layer = Layer::code, .patch = patch}).effective;
}

bool PoolHandle::await_termination(AnyDuration timeout) const {
  return engine_->await_termination(timeout);
}

Pool::Pool(std::string name, const SettingsPatch& settings, PoolOptions options)
    : PoolHandle{nullptr} {
  if (!is_valid_pool_name(name)) {
    throw std::invalid_argument{"dynpool: '" + name +
                                "' is not a pool name: use 1 to 64 of A-Z, a-z, 0-9, _, . and -"};
  }
  const Registry& registry = options.registry != nullptr ? *options.registry : Registry::global();
  engine_ = std::make_shared<detail::Engine>(std::move(name), settings, std::move(options));
  engine_->membership().join(registry.directory_, *this);
}

Pool::~Pool() {
  // An inherited engine is left as it is: it holds a handle to itself until it leaves its registry.
  if (engine_->inherited()) return;
  engine_->shutdown();
  if (detail::this_thread_role.engine != engine_.get()) engine_->join();
  engine_->membership().leave();
}

RejectedTask& RejectedTask::operator=(RejectedTask&& other) noexcept {
  const RejectedTask replaced = std::move(*this);
  engine_ = std::move(other.engine_);
  task_ = std::move(other.task_);
  reason_ = other.reason_;
  return *this;
}

RejectedTask::~RejectedTask() { detail::Engine::drop(task_, reason_); }

void RejectedTask::operator()() noexcept {
  if (task_) engine_->run_refused(task_, false);
}

}  // namespace dynpool
