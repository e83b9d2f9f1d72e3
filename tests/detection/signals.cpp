// Answers each picture on standard input with its candidates and their signals, for cases.py. All is in the
// machine's own byte order. A picture is its width and height as 32-bit integers, then RGBA. An answer is floats:
// the numbers of axes and of candidates; each axis's signals; each candidate's grid, two axes and signals.
#include <array>
#include <cstdio>
#include <vector>

#include "celmill/detect/candidates.h"

int main() {
    using namespace celmill;
    for (std::array<int, 2> size{}; std::fread(size.data(), sizeof size, 1, stdin) == 1;) {
        const auto [w, h] = size;
        std::vector<Rgba> pixels(static_cast<std::size_t>(w) * h);
        if (std::fread(pixels.data(), sizeof(Rgba), pixels.size(), stdin) != pixels.size()) return 1;
        const detect::Candidates found = detect::measure_candidates({pixels.data(), {w, h}, w});
        std::vector<float> answer;
        const auto put = [&](const auto& numbers) {
            for (const auto number : numbers) answer.push_back(static_cast<float>(number));
        };
        put(std::array{found.axes.size(), found.all.size()});
        for (const detect::AxisSignals& signals : found.axes) put(signals);
        for (const auto& [grid, axes, signals] : found.all) {
            put(std::array{grid.cell.w, grid.cell.h, grid.margin.x, grid.margin.y, grid.spacing.x, grid.spacing.y});
            put(axes);
            put(signals);
        }
        if (std::fwrite(answer.data(), sizeof(float), answer.size(), stdout) != answer.size() ||
            std::fflush(stdout) != 0)
            return 1;
    }
    return 0;
}
