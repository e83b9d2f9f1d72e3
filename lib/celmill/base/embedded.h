#pragma once

#include <span>
#include <string_view>

/// Text that the build puts into the program (cmake/Embed.cmake).
namespace celmill::embedded {

extern const std::string_view version;

/// Changes with any change to the library's source, so that no build trusts what another celmill wrote.
extern const std::string_view source_digest;

extern const std::string_view celmill_h;
extern const std::string_view celmill_py;
extern const std::string_view celmill_read_py;
extern const std::string_view celmill_unpack_py;
extern const std::string_view celmill_paint_py;
extern const std::string_view celmill_changes_py;

extern const std::string_view template_schema_json;
extern const std::string_view love_lua_mustache;
extern const std::string_view css_css_mustache;
extern const std::string_view sparrow_xml_mustache;
extern const std::string_view c_rects_h_mustache;
extern const std::string_view celmill_text_py;
extern const std::string_view celmill_map_py;

struct File {
    std::string_view path;
    std::string_view text;
};

/// The pages, styles and modules of lib/web, by their paths there.
extern const std::span<const File> web_files;

}  // namespace celmill::embedded
