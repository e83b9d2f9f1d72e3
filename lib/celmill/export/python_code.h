#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "celmill/base/text.h"
#include "celmill/export/job.h"

/// What the modules for MicroPython and for CircuitPython share.
namespace celmill {

template <class Items>
std::string python_tuple(const Items& items) {
    return "(" + join(items, ", ") + (items.size() == 1 ? ",)" : ")");
}

std::string python_string(std::string_view text);

/// A constant of a module: its name in any spelling, and its value.
using PythonConstant = std::pair<std::string, std::string>;

/// Adds the sprite's pivots, boxes and events, `more` constants, and its animations, whose names it returns. None gets
/// one of the words in `taken`.
std::vector<std::string> append_python_animations(std::string& text, const Sprite& sprite, std::string_view module,
                                                  std::vector<PythonConstant> more, std::string_view taken,
                                                  Exported& exported);

}  // namespace celmill
