#pragma once

#include <memory>
#include <string>

#include "celmill/base/bytes.h"
#include "celmill/base/json_fwd.h"

namespace celmill::description {

/// A text file, or the start of one, as the importers are offered it. It is decoded, and parsed, once for all of them.
class TextFile {
public:
    /// Borrows `bytes`.
    explicit TextFile(ByteView bytes);

    ByteView bytes() const { return bytes_; }
    const std::string& text() const { return text_; }
    bool mentions(std::string_view word) const { return text_.find(word) != std::string::npos; }

    bool starts_as_xml() const { return first_ == '<'; }
    bool starts_as_json() const { return first_ == '{' || first_ == '/'; }

    /// Throws an `Error` if it is not valid JSON.
    const Json& json() const;

private:
    ByteView bytes_;
    std::string text_;
    char first_ = '\0';  ///< after any comments
    mutable std::shared_ptr<const Json> json_;
};

}  // namespace celmill::description
