#pragma once

#include <string>

#include "tool/edit/http_server.h"

/// What `edit` asks of the operating system.
namespace celmill::tool {

/// `celmill_serve_http`, from its module if it was built as one. Throws an `Error` if that cannot be loaded.
bool serve_http(const HttpService& service);

/// Starts the user's browser on the address, and does not wait for it. False if nothing could be started.
bool open_in_browser(const std::string& address);

}  // namespace celmill::tool
