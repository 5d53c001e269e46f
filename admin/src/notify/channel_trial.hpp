#pragma once

#include <memory>
#include <vector>

#include "dynpool/duration.hpp"
#include "dynpool/notice.hpp"
#include "http/message.hpp"
#include "notify/channel.hpp"

namespace dynpool::notify {

/// Sends `notice` through every channel, waits at most `patience`, and answers with
/// {"channels": [{"name", "status": "delivered", "failed" or "pending", "error"}]}.
http::Response try_channels(const std::vector<std::shared_ptr<Channel>>& channels,
                            const Notice& notice, Duration patience);

}  // namespace dynpool::notify
