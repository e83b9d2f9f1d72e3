#pragma once

#include <string>
#include <vector>

#include "celmill/base/byte_source.h"

namespace celmill {

/// C code whose arrays stay as bytes until it is printed, since their text is over five times as long.
/// It borrows those bytes.
class CText {
public:
    /// The code without the contents of its arrays. Only append to it.
    std::string code;

    /// Puts the contents of an array at the end of `code`. Each frame starts a line, after `header_bytes` on their own.
    void add_array(ByteView bytes, std::size_t header_bytes, std::size_t frame_bytes);

    /// Appends to `out`, and hands that to `sink` whenever it is long.
    void print(std::string& out, const ByteSink& sink) const;

    /// For a part of a shared file.
    void append_packed(Bytes& out) const;
    static CText unpack(ByteView packed);

private:
    struct Array {
        std::size_t place = 0;
        std::size_t header_bytes = 0;
        std::size_t frame_bytes = 0;
        ByteView bytes;
    };

    std::vector<Array> arrays_;
};

}  // namespace celmill
