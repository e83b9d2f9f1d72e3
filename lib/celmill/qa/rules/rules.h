#pragma once

#include "celmill/qa/rules/checked_sprite.h"

namespace celmill {

/// The functions in the table of rules.

void find_blank_frames(CheckedSprite& checked, const Animation& animation);
void find_repeated_frames(CheckedSprite& checked, const Animation& animation);
void find_loop_seam(CheckedSprite& checked, const Animation& animation);
void find_unused_frames(CheckedSprite& checked);

void find_cut_through(CheckedSprite& checked);
void find_jitter(CheckedSprite& checked);
void find_stray_pixels(CheckedSprite& checked, const Animation& animation);

void find_fps_above_refresh(CheckedSprite& checked, const Animation& animation);
void find_uneven_cadence(CheckedSprite& checked, const Animation& animation);
void find_bus_too_slow(CheckedSprite& checked, const Animation& animation);

void find_flashes(CheckedSprite& checked, const Animation& animation);
void find_losses_in_one_bit(CheckedSprite& checked);
void find_too_big_for_screen(CheckedSprite& checked);

}  // namespace celmill
