// What `edit` asks of the system, through lib/server.js.
#include "tool/edit/launch.h"

#include "packaging/npm/module/host.h"

namespace celmill::tool {
namespace {

using node::val;

/// A request comes twice: without its body, to be refused or not, and then with it. Null lets it come again.
val reply_to(const HttpService& service, const val& given) {
    const bool has_body = !given["body"].isNull();
    const std::string body = has_body ? given["body"].as<std::string>() : "";
    HttpRequest request{.method = given["method"].as<std::string>(),
                        .path = given["path"].as<std::string>(),
                        .host = given["host"].as<std::string>(),
                        .body = body};
    if (given["origin"].isString()) request.origin = given["origin"].as<std::string>();
    const std::optional<HttpReply> reply = has_body ? service.answer(request) : service.refuse(request);
    if (!reply) return val::null();
    val result = val::object();
    result.set("status", reply->status);
    result.set("type", reply->type);
    result.set("body", node::view_of(reply->body).call<val>("slice"));
    return result;
}

}  // namespace

bool serve_http(const HttpService& service) {
    const int port = node::host().call<int>("listen", service.port, service.most_body_bytes);
    if (port < 0) return false;
    service.started(port);
    for (; !service.should_stop(); node::deliver_interrupt()) {
        const val request = node::host().call<val>("nextRequest");
        if (!request.isNull()) node::host().call<void>("reply", reply_to(service, request));
    }
    return true;
}

bool open_in_browser(const std::string& address) {
    return node::host().call<bool>("openInBrowser", address);
}

}  // namespace celmill::tool
