#include "celmill/image/components.h"

#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "tests/unit/pictures.h"

namespace celmill::test {

TEST(ComponentFinder, TakingFinishedComponentsChangesNone) {
    Random random(1);
    for (int round = 0; round < 60; ++round) {
        const Image image = random.image({30, 30}, std::array{Rgba{}, Rgba{}, Rgba{}, Rgba{}, rgb(0)});
        const auto find = [&](bool takes_finished) {
            ComponentFinder finder(image.w(), round % 2);
            std::vector<std::pair<Rect, std::int64_t>> found;
            const auto keep = [&](const std::vector<Component>& components) {
                for (const auto& [box, pixels] : components) found.emplace_back(box, pixels);
            };
            for (int y = 0; y < image.h(); ++y) {
                for_each_run(
                    image.view().row(y), y, [](Rgba p) { return p.a != 0; }, [&](Rect run) { finder.add(run); });
                if (takes_finished) keep(finder.take_finished(y));
            }
            keep(finder.components().roots());
            return found;
        };
        EXPECT_THAT(find(true), testing::UnorderedElementsAreArray(find(false)));
    }
}

}  // namespace celmill::test
