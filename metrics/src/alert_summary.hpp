#pragma once

#include <string>
#include <string_view>

#include "alert_rules.hpp"

namespace dynpool::detail {

/// A few sentences on an alert that is past its threshold: the numbers, then the cause.
std::string summarize_alert(Alert alert, const AlertEvidence& evidence,
                            const AlertTracker::Workers& workers);

/// What is said when an alert ends, for the reason `why`. It recalls what was `announced`,
/// because the last numbers before the end are those of a pool on the mend.
std::string summarize_end(std::string_view why, Duration lasted, std::string_view announced);

}  // namespace dynpool::detail
