#include "engine/worker.hpp"

namespace dynpool::detail {

int Engine::prestart() {
  if (inherited()) return 0;
  int started = 0;
  Lock lock{mutex_};
  while (started < settings_.core_pool_size && state_ == PoolState::running &&
         threads_ + starting_ < settings_.core_pool_size && start_worker(lock, nullptr)) {
    ++started;
  }
  return started;
}

bool Engine::start_worker(Lock& lock, Task* first) {
  std::shared_ptr<Worker> worker;
  try {
    worker = std::make_shared<Worker>(*this, first != nullptr);
  } catch (const std::bad_alloc&) {
    ++start_failures_;
    return false;
  }
  fix_signal_mask();
  ++workers_alive_;
  ++starting_;
  starting_with_task_ += worker->brings_task ? 1 : 0;
  allowance_.revoke();

  bool launched = true;
  try {
    const Unlocked unlocked{lock};
    if (first != nullptr) worker->first_task = std::move(*first);
    Worker::launch(worker);
  } catch (...) {
    launched = false;
  }
  if (launched || worker->start == Worker::Start::confirmed) {
    confirm(*worker);
    return true;
  }

  worker->start = Worker::Start::abandoned;
  ++start_failures_;
  --workers_alive_;
  --starting_;
  starting_with_task_ -= worker->brings_task ? 1 : 0;
  threads_changed();
  terminate_if_done();
  const Unlocked unlocked{lock};
  if (first != nullptr) *first = std::move(worker->first_task);
  return false;
}

void Engine::confirm(Worker& worker) noexcept {
  if (std::exchange(worker.start, Worker::Start::confirmed) == Worker::Start::confirmed) return;
  --starting_;
  largest_threads_ = std::max(largest_threads_, ++threads_);
  if (worker.brings_task) {
    --starting_with_task_;
    ++bypassed_;
  }
  // Whoever parked meanwhile did not know that it may have to leave.
  if (threads_ > settings_.core_pool_size) idle_.nudge_all();
  threads_changed();
}

void Engine::threads_changed() noexcept {
  has_surplus_.store(threads_ > settings_.max_pool_size, std::memory_order_relaxed);
  allowance_.revoke();
  meter_fullness(load(), time_.stamp());
  waiting_room_.wake_first();
}

void Engine::fix_signal_mask() noexcept {
  if (std::exchange(signal_mask_fixed_, true)) return;
  // A service thread blocks everything; the mask of the pool's maker is the better guess then.
  if (!this_thread_role.is_service) signal_mask_ = current_signal_mask();
}

void Engine::end_thread(std::shared_ptr<Thread> self, int& alive) noexcept {
  Lock lock{mutex_};
  const std::shared_ptr<Thread> earlier = std::exchange(last_ended_, std::move(self));
  --alive;
  terminate_if_done();
  lock.unlock();
  if (earlier) earlier->join();
}

}  // namespace dynpool::detail
