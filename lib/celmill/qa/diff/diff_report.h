#pragma once

#include <string>
#include <string_view>

#include "celmill/base/bytes.h"
#include "celmill/base/json_fwd.h"
#include "celmill/qa/diff/sprite_diff.h"

/// The forms in which a reviewer gets a `Diff`.
namespace celmill {

/// "2 changed, 1 added, 40 the same", or "no difference in 43 sprites".
std::string diff_totals(const Diff& diff);

/// A line for each sprite: `+` if it was added, `-` removed, `~` changed.
std::string diff_text(const Diff& diff);

Json diff_json(const Diff& diff);

/// A table for a CI job's summary.
std::string diff_markdown(const Diff& diff);

/// A PNG of the frames that changed: before, after, and the pixels that differ.
Bytes diff_picture(const Diff& diff);

/// A page that plays both sides, and needs no other file. Its paths lose their `hidden_folders`.
ByteSource diff_page(const Diff& diff, std::vector<std::string> hidden_folders, Workers& workers);

}  // namespace celmill
