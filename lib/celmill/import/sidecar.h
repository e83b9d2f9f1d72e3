#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "celmill/sprite/animation.h"

/// Small text files that say how the pictures beside them are cut or played.
namespace celmill {

/// The line `w h count fps` beside a sheet.
struct Sidecar {
    Size size;
    int count = 1;
    Rate fps;

    /// One frame's size. `size` is the whole strip's when it is the picture's own, and otherwise a frame's.
    Size cell_in(Size picture) const;
};

/// Empty if `text` is plainly something else, such as a licence. Throws an `Error` if it is a faulty sidecar.
std::optional<Sidecar> parse_sidecar(std::string_view text);

/// Throws `error`, which came of cutting `picture` as the sidecar says, as a fault of the sidecar.
[[noreturn]] void fail_sidecar_mismatch(std::string_view path, std::string_view picture, const Error& error);

/// Whether `text` is the meta.txt of a Flipper Zero animation.
bool is_flipper_meta(std::string_view text);

/// `default` for its passive frames, and `active` for the ones that a button press plays, if it has any.
std::vector<Animation> parse_flipper_meta(std::string_view text);

}  // namespace celmill
