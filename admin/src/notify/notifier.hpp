#pragma once

#include "dynpool/notice.hpp"

namespace dynpool::notify {

/// Where notices go.
class Notifier {
 public:
  Notifier() = default;
  Notifier(const Notifier&) = delete;
  Notifier& operator=(const Notifier&) = delete;
  virtual ~Notifier() = default;

  /// Thread-safe, and never waits for a delivery. Fills in `service` and `instance`.
  ///
  /// Every alert that fires must be resolved in the end, also if its pool goes away: until then
  /// it is sent to Alertmanager again and again.
  virtual void notify(Notice notice) = 0;
};

}  // namespace dynpool::notify
