// The only file that sees cpp-httplib.
#include "tool/edit/http_server.h"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>
#include <utility>

#include <httplib.h>

namespace celmill::tool {
namespace {

constexpr const char* loopback = "127.0.0.1";

HttpRequest request_of(const httplib::Request& request) {
    return {.method = request.method,
            .path = request.path,
            .host = request.get_header_value_count("Host") == 1 ? request.get_header_value("Host") : "",
            .origin = request.has_header("Origin") ? std::optional(request.get_header_value("Origin")) : std::nullopt,
            .body = request.body};
}

/// Older versions of the library bound neither a chunked nor a compressed body, and trust a range.
std::optional<HttpReply> refuse_form(const httplib::Request& request, std::size_t most_body_bytes) {
    if (request.has_header("Range") || request.has_header("Content-Encoding") || request.is_multipart_form_data())
        return HttpReply{400};
    if (request.has_header("Transfer-Encoding") || (request.method == "POST" && !request.has_header("Content-Length")))
        return HttpReply{411};
    if (std::strtoull(request.get_header_value("Content-Length").c_str(), nullptr, 10) > most_body_bytes)
        return HttpReply{413};
    return std::nullopt;
}

void send(HttpReply reply, httplib::Response& response) {
    response.status = reply.status;
    if (reply.body.empty()) return;
    // From a provider it goes as it is. The library would compress a plain body, which takes longer than sending it.
    const std::size_t size = reply.body.size();
    response.set_content_provider(
        size, reply.type,
        [body = std::move(reply.body)](std::size_t from, std::size_t length, httplib::DataSink& sink) {
            return sink.write(body.data() + from, length);
        });
}

void set_up(httplib::Server& server, const HttpService& service) {
    server.set_default_headers({{"Content-Security-Policy",
                                 "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
                                 "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
                                {"Cache-Control", "no-store"},
                                {"Referrer-Policy", "same-origin"},
                                {"X-Content-Type-Options", "nosniff"}});
    // The unread body of a refused request must not be taken for the next one.
    server.set_keep_alive_max_count(1);
    server.set_keep_alive_timeout(1);
    server.set_tcp_nodelay(true);
    server.set_payload_max_length(service.most_body_bytes);
    // By default a second program could listen on the same port, and get half of the requests.
    server.set_socket_options([]([[maybe_unused]] auto socket) {
#ifndef _WIN32
        const int on = 1;
        ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
#endif
    });
    server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
        std::optional<HttpReply> refusal = refuse_form(request, service.most_body_bytes);
        if (!refusal) refusal = service.refuse(request_of(request));
        if (!refusal) return httplib::Server::HandlerResponse::Unhandled;
        send(std::move(*refusal), response);
        return httplib::Server::HandlerResponse::Handled;
    });
    const httplib::Server::Handler answer = [&](const httplib::Request& request, httplib::Response& response) {
        send(service.answer(request_of(request)), response);
    };
    server.Get(".{1,200}", answer).Post(".{1,200}", answer);
}

}  // namespace

bool celmill_serve_http(const HttpService& service) {
    httplib::Server server;
    set_up(server, service);
    const int port = service.port == 0                             ? server.bind_to_any_port(loopback)
                     : server.bind_to_port(loopback, service.port) ? service.port
                                                                   : -1;
    if (port < 0) return false;
    service.started(port);
    std::atomic<bool> has_ended = false;
    std::thread watcher([&] {
        for (; !has_ended; std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
            if (server.is_running() && service.should_stop()) return server.stop();
        }
    });
    server.listen_after_bind();
    has_ended = true;
    watcher.join();
    return true;
}

}  // namespace celmill::tool
