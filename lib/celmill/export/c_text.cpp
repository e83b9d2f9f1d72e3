#include "celmill/export/c_text.h"

#include <fmt/format.h>

#include "celmill/export/device_code.h"

namespace celmill {
namespace {

constexpr HexStyle c_bytes{.per_line = 16, .line_start = "    ", .before = "0x", .after = ",", .line_end = "\n"};
constexpr std::size_t bytes_at_once = 1024 * c_bytes.per_line;

}  // namespace

void CText::add_array(ByteView bytes, std::size_t header_bytes, std::size_t frame_bytes) {
    arrays_.push_back({code.size(), header_bytes, frame_bytes, bytes});
}

void CText::print(std::string& out, const ByteSink& sink) const {
    std::size_t printed = 0;
    for (const auto& [place, header_bytes, frame_bytes, bytes] : arrays_) {
        out.append(code, printed, place - printed);
        printed = place;
        append_hex_lines(out, bytes.substr(0, header_bytes), c_bytes);
        const bool numbers_frames = frame_bytes > c_bytes.per_line && frame_bytes < bytes.size();
        for (std::size_t at = header_bytes; at < bytes.size(); at += frame_bytes) {
            if (numbers_frames) out += fmt::format("    /* {} */\n", at / frame_bytes);
            const ByteView frame = bytes.substr(at, frame_bytes);
            for (std::size_t done = 0; done < frame.size(); done += bytes_at_once) {
                append_hex_lines(out, frame.substr(done, bytes_at_once), c_bytes);
                pass_on_if_long(out, sink);
            }
        }
    }
    out.append(code, printed);
}

void CText::append_packed(Bytes& out) const {
    append_integer(out, arrays_.size(), 1, Endian::little);
    for (const Array& array : arrays_) {
        for (const std::size_t number : {array.place, array.header_bytes, array.frame_bytes, array.bytes.size()})
            append_integer(out, number, 8, Endian::little);
        out += array.bytes;
    }
    out += code;
}

CText CText::unpack(ByteView packed) {
    ByteReader in(packed, Endian::little);
    CText text;
    const auto number = [&] { return static_cast<std::size_t>(in.integer(8)); };
    for (int left = in.u8(); left > 0; --left)
        text.arrays_.push_back({number(), number(), number(), in.take(number())});
    text.code = in.rest();
    return text;
}

}  // namespace celmill
