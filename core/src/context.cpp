#include "dynpool/context.hpp"

#include <algorithm>

namespace dynpool::detail {

constinit thread_local const Bindings* Bindings::current_ = nullptr;

const void* Bindings::find(const void* variable) noexcept {
  if (current_ == nullptr) return nullptr;
  for (const auto& [bound, value] : current_->values_) {
    if (bound == variable) return value.get();
  }
  return nullptr;
}

// A copy, not a link to the earlier bindings: tasks that each bind and post would grow a chain.
Ref<const Bindings> Bindings::with(const void* variable, std::shared_ptr<const void> value) {
  auto bindings = Ref<Bindings>::make();
  if (current_ != nullptr) bindings->values_ = current_->values_;
  std::erase_if(bindings->values_, [&](const auto& entry) { return entry.first == variable; });
  bindings->values_.emplace_back(variable, std::move(value));
  return bindings;
}

void Bindings::release() const noexcept {
  if (count_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
}

}  // namespace dynpool::detail
