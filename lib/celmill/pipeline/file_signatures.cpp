#include "celmill/pipeline/file_signatures.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/files.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/image/gif.h"
#include "celmill/image/png.h"
#include "celmill/image/png_format.h"

namespace celmill {
namespace {

/// The comment for a preview of that kind, and how many of the file's last bytes come after it.
std::pair<Bytes, std::size_t> signature_comment(ByteView preview, std::uint64_t sum) {
    const std::string text = fmt::format("Made by celmill {:016x}", sum);
    if (is_png(preview)) {
        constexpr std::size_t end_chunk_bytes = 12;
        Bytes chunk;
        png::append_chunk(chunk, "tEXt", std::string("Software") + '\0' + text);
        return {chunk, end_chunk_bytes};
    }
    if (is_gif(preview)) return {std::string("\x21\xFE") + static_cast<char>(text.size()) + text + '\0', 1};
    return {"<!-- " + text + " -->\n", 0};
}

bool same_png_pixels(ByteView a, ByteView b) {
    const Clip ours = open_png(Bytes(a), INT64_MAX);
    const Clip theirs = open_png(Bytes(b), ours.size.area() * ours.count);
    if (ours.count != theirs.count || ours.delays != theirs.delays || ours.plays != theirs.plays) return false;
    for (int i = 0; i < ours.count; ++i) {
        if (!same_pixels(ours.decode(i), theirs.decode(i))) return false;
    }
    return true;
}

}  // namespace

bool is_source_code(const Path& path) {
    return std::ranges::count(words("c h cc cpp cxx hh hpp ino py"), extension_of(path)) > 0;
}

bool has_source_mark(const FileSystem& files, const Path& path) {
    const std::string start = decode_text(files.read_start(path, 2048));
    return start.find("Made by celmill") != std::string::npos ||
           start.find("the sprites that celmill generates") != std::string::npos;
}

Bytes with_signature(Bytes preview) {
    const auto [comment, after] = signature_comment(preview, digest(preview));
    preview.insert(preview.size() - after, comment);
    return preview;
}

ByteSource with_signature(ByteSource page) {
    return [page = std::move(page)](const ByteSink& sink) {
        sink(signature_comment({}, size_and_digest(page, sink).digest).first);
    };
}

bool is_signed_and_unedited(const FileSystem& files, const Path& path) {
    const auto [comment, after] = signature_comment(files.read_start(path, 16), 0);
    const Stamp stamp = files.status(path).stamp;
    if (std::cmp_less(stamp.size, comment.size() + 2 * after)) return false;
    if (after == 0) {
        // A page may be large, and is not held.
        const FileRange last_bytes{stamp.size - std::ssize(comment), std::ssize(comment)};
        const std::uint64_t sum = size_and_digest(source_of(files, path, last_bytes.offset)).digest;
        return files.read_range(path, stamp, last_bytes) == signature_comment({}, sum).first;
    }
    const Bytes preview = files.read(path);
    if (std::ssize(preview) != stamp.size) return false;
    Bytes unsigned_preview(preview);
    unsigned_preview.erase(preview.size() - after - comment.size(), comment.size());
    return with_signature(std::move(unsigned_preview)) == preview;
}

bool same_content(const Path& name, ByteView ours, ByteView theirs) {
    bool same = false;
    succeeds([&] {
        if (name.extension() == ".png") same = same_png_pixels(ours, theirs);
        if (name.extension() == ".json") same = parse_json(ours) == parse_json(decode_text(theirs));
    });
    return same;
}

std::string godot_uid(const FileSystem& files, const Path& path) {
    if (path.extension() != ".tres") return {};
    constexpr std::string_view opening = " uid=\"uid://";
    const Bytes start = files.read_start(path, 256);
    const std::string_view heading = std::string_view(start).substr(0, start.find(']'));
    const std::size_t first = heading.find(opening);
    if (first == std::string_view::npos) return {};
    const std::size_t last = heading.find('"', first + opening.size());
    return last == std::string_view::npos ? "" : std::string(heading.substr(first, last + 1 - first));
}

}  // namespace celmill
