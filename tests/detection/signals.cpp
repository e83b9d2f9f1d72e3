// Prints every candidate grid of each picture with its signals, for fit.py.
#include "celmill/source/detect/signals.h"

#include <span>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/file_system.h"
#include "celmill/image/png.h"

int main(int argc, char** argv) {
    using namespace celmill;
    Diagnostics faults;
    for (const char* path : std::span(argv, argc).subspan(1)) {
        attempt(faults, path, [&] {
            const Image picture = open_png(disk().read(path), INT64_MAX).decode(0);
            for (const auto& [grid, signals] : detect::measure_candidates(picture, {})) {
                fmt::print("{}\t{}\t{}\t{}\t{}", path, grid.cell.w, grid.cell.h, grid.margin.x, grid.spacing.x);
                for (const double signal : signals) fmt::print("\t{:.4f}", signal);
                fmt::print("\n");
            }
        });
    }
    return faults.empty() ? 0 : 1;
}
