#pragma once

#include <string_view>

/// Text that the build puts into the program (cmake/Embed.cmake).
namespace celmill::embedded {

extern const std::string_view version;

/// Changes with any change to the library's source, so that no build trusts what another celmill wrote.
extern const std::string_view source_digest;

extern const std::string_view celmill_h;
extern const std::string_view celmill_py;
extern const std::string_view preview_html;
extern const std::string_view preview_css;
extern const std::string_view preview_js;

}  // namespace celmill::embedded
