#include "celmill/import/description/text_file.h"

#include "celmill/base/json.h"
#include "celmill/base/text.h"

namespace celmill::description {

TextFile::TextFile(ByteView bytes) : bytes_(bytes), text_(decode_text(bytes)) {
    const std::vector<Line> lines = content_lines(trim(text_).substr(0, 1024));
    if (!lines.empty()) first_ = lines[0].text[0];
}

const Json& TextFile::json() const {
    if (!json_) json_ = std::make_shared<const Json>(parse_json(text_));
    return *json_;
}

}  // namespace celmill::description
