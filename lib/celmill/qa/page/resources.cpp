#include "celmill/qa/page/resources.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/base/json.h"
#include "celmill/image/png.h"

namespace celmill {
namespace {

/// An id that comes from the content does not depend on the order of the threads.
std::string resource_id(std::uint64_t content) {
    return fmt::format("r{:016x}", content);
}

}  // namespace

std::string PageResources::add_picture(ImageView image) {
    const std::string id = resource_id(digest_of(digest(image), image.size()));
    return add(id, {known_.contains("#" + id) ? Bytes() : encode_png(image), true});
}

std::string PageResources::add_json(const Json& json) {
    std::string text = to_line(json);
    const std::string id = resource_id(digest(text));
    return add(id, {std::move(text), false});
}

std::string PageResources::add(const std::string& id, Resource resource) {
    const std::scoped_lock lock(mutex_);
    if (!resources_.contains(id)) resources_[id] = {spool_.add(std::move(resource.bytes)), resource.is_png};
    return "#" + id;
}

void PageResources::for_each(const std::function<void(const std::string& id, const Resource&)>& visit) const {
    for (const auto& [id, kept] : resources_) visit(id, {spool_.at(kept.number), kept.is_png});
}

void append_base64(std::string& text, ByteView bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::size_t out = text.size();
    text.resize(out + (bytes.size() + 2) / 3 * 4);
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
        std::uint32_t group = 0;
        for (std::size_t i = 0; i < count; ++i) group |= std::uint32_t{unsigned_data(bytes)[at + i]} << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i) text[out++] = i <= count ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
}

}  // namespace celmill
