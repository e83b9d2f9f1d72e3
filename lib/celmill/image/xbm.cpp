#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/limits.h"
#include "celmill/base/text.h"
#include "celmill/image/readers.h"

namespace celmill {
namespace xbm {
namespace {

/// The words, numbers and other single characters of C source, without its comments.
class Tokens {
public:
    explicit Tokens(std::string_view text) : rest_(text) {}

    /// Empty at the end.
    std::string_view next() {
        while (true) {
            take(rest_.find_first_not_of(" \t\n\f\v"));
            if (rest_.starts_with("//")) {
                take(rest_.find('\n'));
            } else if (rest_.starts_with("/*")) {
                take(rest_.find("*/", 2));
                take(2);
            } else {
                const auto is_of_word = [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-'; };
                return take(std::max<std::size_t>(1, std::ranges::find_if_not(rest_, is_of_word) - rest_.begin()));
            }
        }
    }

private:
    std::string_view take(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::string_view rest_;
};

/// An integer as C writes it, or Arduino's B01010101.
std::optional<std::int64_t> integer_of(std::string_view token) {
    int base = token.starts_with('0') ? 8 : 10;
    for (const auto& [prefix, its_base] :
         {std::pair<std::string_view, int>{"0x", 16}, {"0X", 16}, {"0b", 2}, {"0B", 2}, {"B", 2}}) {
        if (!token.starts_with(prefix)) continue;
        token.remove_prefix(prefix.size());
        base = its_base;
        break;
    }
    token = token.substr(0, token.find_last_not_of("uUlL") + 1);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value, base);
    return error == std::errc() && end == token.data() + token.size() ? std::optional(value) : std::nullopt;
}

struct Header {
    std::optional<std::int64_t> w, h, x_hot, y_hot;
    int word_bytes = 1;
};

/// Reads up to the brace that opens the bits. A size may be a macro or a constant.
Header read_header(Tokens& tokens) {
    Header header;
    std::string name;
    for (std::string_view token = tokens.next(); !token.empty() && token != "{"; token = tokens.next()) {
        if (token == "=" || token == "(") continue;
        if (token == "short" || token == "uint16_t") header.word_bytes = 2;
        if (token == "char" || token == "uint8_t" || token == "byte" || token == ";") header.word_bytes = 1;
        if (const std::optional<std::int64_t> value = integer_of(token)) {
            if (name.ends_with("width")) header.w = value;
            if (name.ends_with("height")) header.h = value;
            if (name.ends_with("x_hot")) header.x_hot = value;
            if (name.ends_with("y_hot")) header.y_hot = value;
        }
        name = fold_case(token);
    }
    return header;
}

/// Reads up to the brace that closes the bits. The low byte of a short holds its first pixels.
Bytes read_bits(Tokens& tokens, int word_bytes) {
    const std::int64_t values = std::int64_t{1} << 8 * word_bytes;
    Bytes bits;
    for (int depth = 1; depth > 0;) {
        const std::string_view token = tokens.next();
        if (token.empty()) fail_damaged("the file is truncated: it ends before the '}' that closes its bits");
        if (token == "{" || token == "}") {
            depth += token == "{" ? 1 : -1;
        } else if (token != ",") {
            const std::optional<std::int64_t> value = integer_of(token);
            if (!value || *value < -values / 2 || *value >= values) {
                fail(Rule::bad_image,
                     fmt::format("the XBM has '{}' among its bits, which is not a number from 0 to {}",
                                 printable(token.substr(0, 20)), values - 1),
                     "correct it, or export the file again");
            }
            append_integer(bits, static_cast<std::uint64_t>(*value), word_bytes, Endian::little);
        }
    }
    return bits;
}

Image unpack(ByteView bits, Size size, std::int64_t stride) {
    Image image = Image::unfilled(size);
    for (int y = 0; y < size.h; ++y) {
        const std::uint8_t* row = unsigned_data(bits) + y * stride;
        for (int x = 0; x < size.w; ++x) image.at(x, y) = rgb((row[x / 8] >> x % 8 & 1) != 0 ? 0xFFFFFF : 0);
    }
    return image;
}

}  // namespace
}  // namespace xbm

bool is_xbm(ByteView start) {
    constexpr std::size_t longest_header = 8192;
    const std::string text = decode_text(start.substr(0, longest_header));
    xbm::Tokens tokens(text);
    const xbm::Header header = xbm::read_header(tokens);
    return header.w && header.h;
}

Xbm open_xbm(ByteView file, std::int64_t max_pixels) {
    const std::string text = decode_text(file);
    xbm::Tokens tokens(text);
    const xbm::Header header = xbm::read_header(tokens);
    limits::check_pictures("the picture", header.w.value_or(0), header.h.value_or(0), 1, max_pixels);
    const Size size{static_cast<int>(*header.w), static_cast<int>(*header.h)};
    const std::int64_t stride = divide_up(size.w, 8 * header.word_bytes) * header.word_bytes;
    const auto bits = std::make_shared<const Bytes>(xbm::read_bits(tokens, header.word_bytes));
    if (std::ssize(*bits) < stride * size.h) {
        fail(Rule::bad_image,
             fmt::format("the XBM holds {}, but {} needs {}", plural(std::ssize(*bits), "byte"), to_text(size),
                         stride * size.h),
             "correct its width and height, or export it again");
    }

    Xbm opened{
        .clip = {.size = size, .decode = [bits, size, stride](int) { return xbm::unpack(*bits, size, stride); }}};
    // X writes -1 for no hot spot.
    const std::int64_t x = header.x_hot.value_or(-1);
    const std::int64_t y = header.y_hot.value_or(-1);
    if (x >= 0 && x <= size.w && y >= 0 && y <= size.h) opened.hot_spot = {static_cast<int>(x), static_cast<int>(y)};
    opened.has_more_data = ByteView(*bits).find_first_not_of('\0', stride * size.h) != ByteView::npos;
    for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next())
        opened.has_more_data = opened.has_more_data || token == "{";
    return opened;
}

}  // namespace celmill
