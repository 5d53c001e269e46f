#include "platform/thread.hpp"

#include <array>
#include <memory>
#include <system_error>

namespace dynpool::detail {
namespace {

pthread_t create_thread(Thread::Body body, std::size_t stack_size) {
  auto owned = std::make_unique<Thread::Body>(std::move(body));
  const auto run = [](void* argument) -> void* {
    (*std::unique_ptr<Thread::Body>{static_cast<Thread::Body*>(argument)})();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_t thread{};
  int error = stack_size == 0 ? 0 : pthread_attr_setstacksize(&attributes, stack_size);
  if (error == 0) error = pthread_create(&thread, &attributes, run, owned.get());
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error{error, std::generic_category(), "cannot start a thread"};
  owned.release();  // NOLINT(*-unused-return-value): the thread has it now
  return thread;
}

}  // namespace

AsyncSignalsBlocked::AsyncSignalsBlocked() noexcept {
  sigset_t asynchronous;
  sigfillset(&asynchronous);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT}) {
    sigdelset(&asynchronous, fault);
  }
  pthread_sigmask(SIG_BLOCK, &asynchronous, &earlier_);
}

AsyncSignalsBlocked::~AsyncSignalsBlocked() { set_signal_mask(earlier_); }

Thread::~Thread() {
  if (made_by_factory_.joinable()) made_by_factory_.detach();
  if (native_) pthread_detach(*native_);
}

void Thread::start(Body body, const std::function<std::thread(Body)>& factory,
                   std::size_t stack_size) {
  const std::scoped_lock lock{starting_};
  const AsyncSignalsBlocked blocked;
  if (factory) {
    made_by_factory_ = factory(std::move(body));
    if (!made_by_factory_.joinable()) throw std::runtime_error{"the factory returned no thread"};
  } else {
    native_ = create_thread(std::move(body), stack_size);
  }
}

void Thread::join() {
  const std::scoped_lock lock{starting_};
  if (made_by_factory_.joinable()) made_by_factory_.join();
  if (native_) pthread_join(*native_, nullptr);
  native_.reset();
}

sigset_t current_signal_mask() noexcept {
  sigset_t mask;
  pthread_sigmask(SIG_SETMASK, nullptr, &mask);
  return mask;
}

void set_signal_mask(const sigset_t& mask) noexcept {
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
}

void set_thread_name(std::string_view name) noexcept {
  std::array<char, 16> cut{};
  name.copy(cut.data(), cut.size() - 1);
  pthread_setname_np(pthread_self(), cut.data());
}

}  // namespace dynpool::detail
