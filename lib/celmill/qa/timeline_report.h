#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "celmill/base/bytes.h"
#include "celmill/base/json_fwd.h"
#include "celmill/qa/qa_options.h"
#include "celmill/qa/timeline.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// The timelines of a sprite's animations. With no `times`, each covers a cycle, or a screen's whole pattern.
using Times = std::span<const std::uint32_t>;

std::string timeline_text(const Sprite& sprite, const QaOptions& options, Times times);

/// Items of the "animations" list.
void timeline_json(const Sprite& sprite, const QaOptions& options, Times times, const ByteSink& sink);

inline constexpr std::string_view timeline_csv_header = "sprite,animation,ms,step,frame,x,y,w,h,file\n";
void timeline_csv(const Sprite& sprite, const QaOptions& options, Times times, const ByteSink& sink);

/// A value as `to_text` prints it inside `depth` lists or objects, with no line break at its end.
std::string nested_text(const Json& json, int depth);

/// The same for an object whose last member is a list, given empty. Its items are made and written one at a time.
void write_with_items(const Json& object, int depth, int count, const std::function<Json(int)>& item,
                      const ByteSink& sink);

/// "hero walk", or "coin" for a default animation.
std::string title_of(const Sprite& sprite, const Animation& animation);

/// "3 frames at 10 fps, loop, 300 ms".
std::string summary_of(const Animation& animation);

/// "24 fps plays at 20; frames last 3 refreshes".
std::string playback_summary(const Animation& animation, const ScreenTiming& screen_timing);

Json to_json_list(Rect rect);

}  // namespace celmill
