#pragma once

#include <string>

#include "http/client.hpp"
#include "http/codec.hpp"

namespace dynpool::http {

/// Shakes hands over `wire`, verifying that the peer is `host`, and returns the secured wire.
/// Throws ClientError.
Wire secure(Wire wire, const std::string& host, const TlsFiles& files);

}  // namespace dynpool::http
