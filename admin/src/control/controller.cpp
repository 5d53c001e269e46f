#include "dynpool/controller.hpp"

#include "control/runtime.hpp"
#include "support/process_local.hpp"

namespace dynpool {

Controller::Controller() : Controller{Options{}} {}

Controller::Controller(const Options& options) : Controller{options, ""} {}

Controller::Controller(const Options& options, const std::string& admin_token)
    : runtime_{new control::Runtime{options, admin_token}, support::DeleteUnlessForked{}} {}

Controller::~Controller() = default;

PoolHandle Controller::pool(std::string_view name, PoolOptions options) {
  return runtime_->pool(name, std::move(options));
}

std::vector<ChangeRecord> Controller::history(std::string_view pool) const {
  return runtime_->ledger().journal(pool).records();
}

std::weak_ptr<prometheus::Collectable> Controller::metrics() const {
  return runtime_->metrics_outlet();
}

const std::string& Controller::service() const { return runtime_->identity().service; }

const std::string& Controller::instance() const { return runtime_->identity().instance; }

}  // namespace dynpool
