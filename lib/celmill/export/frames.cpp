#include <fmt/format.h>

#include "celmill/export/writers.h"

namespace celmill {

void write_frames(Job& job, Exported& exported) {
    const Sprite& sprite = job.sprite();
    std::vector<Bytes> files(sprite.frames.count());
    job.workers.for_each(count_of(files),
                         [&](int frame) { files[frame] = job.png_of(sprite.frames.at(frame).pixels); });
    for (std::size_t i = 0; i < files.size(); ++i)
        exported.add(fmt::format("{}_{}.png", file_stem(sprite.name), i + 1), std::move(files[i]));
}

}  // namespace celmill
