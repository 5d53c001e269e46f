#include "support/service_thread.hpp"

#include <pthread.h>

#include <csignal>
#include <exception>
#include <thread>
#include <utility>

#include "support/log.hpp"

namespace dynpool::support {
namespace {

/// A thread inherits its creator's mask, so blocking around its creation leaves no gap.
class AsynchronousSignalsBlocked {
 public:
  AsynchronousSignalsBlocked() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT}) {
      sigdelset(&blocked, fault);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &before_);
  }
  AsynchronousSignalsBlocked(const AsynchronousSignalsBlocked&) = delete;
  AsynchronousSignalsBlocked& operator=(const AsynchronousSignalsBlocked&) = delete;
  ~AsynchronousSignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

std::jthread start_thread(std::string name, std::function<void(std::stop_token)> body) {
  auto run = [name = std::move(name), body = std::move(body)](std::stop_token stop) {
    constexpr std::size_t max_name_bytes = 15;
    pthread_setname_np(pthread_self(), name.substr(0, max_name_bytes).c_str());
    try {
      body(std::move(stop));
    } catch (const std::exception& error) {
      log_error("thread {} has ended: {}", name, error.what());
    }
  };
  const AsynchronousSignalsBlocked blocked;
  return std::jthread{std::move(run)};
}

}  // namespace

class ServiceThread::Running {
 public:
  explicit Running(std::jthread thread) : thread_{std::move(thread)} {}
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() {
    // A user's callback may call exit(), and so destroy a global that owns this very thread.
    if (thread_.get_id() == std::this_thread::get_id()) thread_.detach();
  }

 private:
  std::jthread thread_;
};

ServiceThread::ServiceThread(std::string name, std::function<void(std::stop_token)> body)
    : running_{make_process_local<Running>(start_thread(std::move(name), std::move(body)))} {}

ServiceThread::ServiceThread() = default;
ServiceThread::ServiceThread(ServiceThread&& other) noexcept = default;
ServiceThread& ServiceThread::operator=(ServiceThread&& other) noexcept = default;
ServiceThread::~ServiceThread() = default;

void start_detached(std::string name, std::function<void()> body) {
  start_thread(std::move(name), [body = std::move(body)](const std::stop_token&) {
    body();
  }).detach();
}

}  // namespace dynpool::support
