#pragma once

#include "dynpool/notice.hpp"
#include "notify/channel.hpp"
#include "notify/channel_config.hpp"
#include "notify/dialect.hpp"

namespace dynpool::notify {

Dialect dialect_of(ChannelType type);

/// What a response means: whether a failure may pass, and how long to wait if so.
Outcome judge_response(const Dialect& dialect, const http::Response& response);

Sender http_sender(ChannelConfig channel);
Sender callback_sender(NoticeCallback callback);
Sender log_sender();

}  // namespace dynpool::notify
