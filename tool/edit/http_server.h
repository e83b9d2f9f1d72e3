#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

/// HTTP on 127.0.0.1. It uses nothing of celmill's, so that it can be built as a module that only `edit` loads.
namespace celmill::tool {

struct HttpRequest {
    std::string method;
    std::string path;
    std::string host;
    std::optional<std::string> origin;
    std::string_view body;
};

struct HttpReply {
    int status = 200;
    std::string type;
    std::string body;
};

struct HttpService {
    int port = 0;  ///< 0 for any that is free
    std::size_t most_body_bytes = 0;

    // These two are called from several threads at once.
    std::function<std::optional<HttpReply>(const HttpRequest&)> refuse;  ///< asked before the body is read
    std::function<HttpReply(const HttpRequest&)> answer;

    std::function<void(int port)> started;
    std::function<bool()> should_stop;
};

/// Serves until it should stop. False if the port cannot be had.
extern "C" [[gnu::visibility("default")]] bool celmill_serve_http(const HttpService& service);

}  // namespace celmill::tool
