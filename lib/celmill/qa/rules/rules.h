#pragma once

#include "celmill/qa/rules/subject.h"

namespace celmill {

/// The functions in the table of rules.

void find_blank_frames(Subject& subject, const Animation& animation);
void find_repeated_frames(Subject& subject, const Animation& animation);
void find_loop_seam(Subject& subject, const Animation& animation);
void find_unused_frames(Subject& subject);

void find_cut_through(Subject& subject);
void find_jitter(Subject& subject, const Animation& animation);
void find_stray_pixels(Subject& subject);

void find_fps_above_refresh(Subject& subject, const Animation& animation);
void find_uneven_cadence(Subject& subject, const Animation& animation);
void find_bus_too_slow(Subject& subject, const Animation& animation);

void find_flashes(Subject& subject, const Animation& animation);
void find_losses_in_one_bit(Subject& subject);
void find_too_big_for_screen(Subject& subject);

}  // namespace celmill
