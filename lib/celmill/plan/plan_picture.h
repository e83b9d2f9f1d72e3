#pragma once

#include "celmill/import/sidecar.h"
#include "celmill/plan/picture_probe.h"

namespace celmill {

/// Plans the sprite of one picture file: a still, a sheet or an animation. `probe` is for one that has been looked
/// at already, as a member of a run.
void plan_picture(const Source& source, const Picture& picture, std::optional<PictureProbe> probe,
                  const PlanContext& context, Plans& plans);

/// Whether some name that the picture may get is wanted.
bool may_be_wanted(const Source& source, const Picture& picture, const PlanContext& context);

/// The first of the picture's sidecars that is one. Throws an `Error` for a faulty one.
std::optional<std::pair<Sidecar, ArtFile>> read_sidecar(const Picture& picture, const FileSystem& files);

/// The grid that a file's name gives, if it fits the picture.
std::optional<Grid> grid_from_name(const NamedGrid& named, PictureProbe& picture, const ArtSettings& overrides);

}  // namespace celmill
