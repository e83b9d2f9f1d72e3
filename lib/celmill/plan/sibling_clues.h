#pragma once

#include "celmill/plan/picture_probe.h"

namespace celmill {

/// Guesses a picture's grid again, knowing what detection makes of the pictures beside it and of its copies at other
/// scales. Their faults are left for their own sprites to report.
std::optional<Guess> guess_with_siblings(const Source& source, const ArtFile& file, PictureProbe& probe, Clues clues,
                                         const PlanContext& context);

}  // namespace celmill
