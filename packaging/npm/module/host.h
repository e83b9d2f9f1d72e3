#pragma once

#include <cstdint>
#include <string_view>

#include <emscripten/val.h>

/// The port to Node.js. It reaches the system through the object that lib/host.js makes.
namespace celmill::node {

using emscripten::val;

inline val host() {
    return val::module_property("host");
}

/// A Uint8Array over our own memory, which is good until the next allocation. A file's name need not be UTF-8.
inline val view_of(std::string_view bytes) {
    return val(emscripten::typed_memory_view(bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data())));
}

/// Calls the handler of SIGINT, if there has been one since the last call. `sleep_for` does so too.
void deliver_interrupt();

}  // namespace celmill::node
