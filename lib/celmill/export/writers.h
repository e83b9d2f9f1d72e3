#pragma once

#include "celmill/base/embedded.h"
#include "celmill/base/json_fwd.h"
#include "celmill/export/job.h"

/// The functions in the table of formats.
namespace celmill {

void write_atlas(Job& job, Exported& exported);
void write_meta(Job& job, Exported& exported);
void write_pixels(Job& job, Exported& exported);
void write_header(Job& job, Exported& exported);
void write_c(Job& job, Exported& exported);
void write_micropython(Job& job, Exported& exported);
void write_circuitpython(Job& job, Exported& exported);
void write_bin(Job& job, Exported& exported);
void write_aseprite(Job& job, Exported& exported);
void write_phaser(Job& job, Exported& exported);
void write_pixi(Job& job, Exported& exported);
void write_tiled(Job& job, Exported& exported);
void write_godot(Job& job, Exported& exported);
void write_godot3(Job& job, Exported& exported);
void write_libgdx(Job& job, Exported& exported);
void write_pico8(Job& job, Exported& exported);
void write_gif(Job& job, Exported& exported);
void write_apng(Job& job, Exported& exported);

/// For a format whose row has no `write`: fills in the file of templates/ that has its name.
void write_built_in_template(std::string_view name, Job& job, Exported& exported);

/// One PNG for each frame: what `celmill slice` writes.
void write_frames(Job& job, Exported& exported);

void gather_pixels(std::span<const NamedBytes> parts, std::string_view project_name, Exported& exported);
void gather_header(std::span<const NamedBytes> parts, std::string_view project_name, Exported& exported);
void gather_c(std::span<const NamedBytes> parts, std::string_view project_name, Exported& exported);
void gather_runtime(std::span<const NamedBytes> parts, std::string_view project_name, Exported& exported);
void gather_micropython(std::span<const NamedBytes> parts, std::string_view project_name, Exported& exported);
void gather_circuitpython(std::span<const NamedBytes> parts, std::string_view project_name, Exported& exported);

std::vector<embedded::File> micropython_runtime();

/// A sprite's object in the atlas JSON.
Json sprite_json(const Sprite& sprite, std::span<const Placement> placements);

}  // namespace celmill
