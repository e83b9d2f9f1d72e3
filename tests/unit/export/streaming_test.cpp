#include <gmock/gmock.h>

#include "celmill/export/formats.h"
#include "celmill/export/writers.h"
#include "tests/unit/device/sprites.h"

namespace celmill::test {

TEST(Job, EveryDeviceFormatSharesOneConversion) {
    for (const char* layout : {"ssd1306", "gfx"}) {
        CountedClip clip(40, {8, 8});
        Workers workers(2);
        Job job("clip", {&clip.sprite},
                {.device = {.ink = Ink::light,
                            .threshold = 128,
                            .layout = parse_choice<Layout>(layout),
                            .mask = true,
                            .compress = true}},
                workers);
        for (const Format& format : formats()) {
            Exported exported;
            // CircuitPython's sheet has a palette of its own, and none of the layout's bytes.
            if (format.for_device && format.name != "circuitpython") run_format(format, job, exported);
        }
        EXPECT_GT(flash_bytes(job.sprite(), job.device()), 0);
        EXPECT_EQ(clip.made, 40) << layout;
    }
}

TEST(Export, NoFormatHoldsTheFramesOfALongClip) {
    for (const char* name : {"meta", "pixels", "header", "c", "micropython", "bin", "pico8", "gif"}) {
        CountedClip clip(150, {8, 8});
        Workers workers(2);
        Job job("clip", {&clip.sprite}, {.device = {.dither = Dither::floyd, .mask = true}}, workers);
        Exported exported;
        run_format(find_format(name), job, exported);
        EXPECT_GE(clip.made, 150) << name;
        // A GIF is written in batches of up to 32 frames, each compared with its neighbours.
        EXPECT_LE(clip.most_alive, std::string_view(name) == "gif" ? 32 + 4 : 3) << name;
    }
}

TEST(Export, SlicingHoldsAFrameForEachThread) {
    CountedClip clip(50, {8, 8});
    Workers workers(2);
    Job job("clip", {&clip.sprite}, {}, workers);
    Exported exported;
    write_frames(job, exported);
    EXPECT_EQ(exported.files.size(), 50U);
    EXPECT_LE(clip.most_alive, 2);
}

TEST(Export, PartsOfSharedFilesHoldBytesAndNotTheirText) {
    CountedClip clip(100, {64, 32});
    Workers workers(2);
    Job job("clip", {&clip.sprite}, {}, workers);
    for (const char* name : {"pixels", "c"}) {
        Exported exported;
        run_format(find_format(name), job, exported);
        EXPECT_LT(exported.parts.at(0).bytes.size(), job.device().bytes() * 11 / 10) << name;
    }
}

}  // namespace celmill::test
