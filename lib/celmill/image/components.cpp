#include "celmill/image/components.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace celmill {

std::vector<Rgba> border_pixels(ImageView picture) {
    std::vector<Rgba> border;
    for (int y = 0; y < picture.h(); ++y) {
        const int step = y == 0 || y == picture.h() - 1 ? 1 : std::max(1, picture.w() - 1);
        for (int x = 0; x < picture.w(); x += step) border.push_back(picture.at(x, y));
    }
    return border;
}

Rgba commonest_colour(std::vector<Rgba> colours) {
    const auto is_before = [](Rgba a, Rgba b) { return a.bits() < b.bits(); };
    std::ranges::sort(colours, is_before);
    std::span<const Rgba> commonest;
    for (auto first = colours.begin(); first != colours.end();) {
        const auto end = std::upper_bound(first, colours.end(), *first, is_before);
        if (end - first > std::ssize(commonest)) commonest = {first, end};
        first = end;
    }
    return commonest.front();
}

Rgba background_of(ImageView picture) {
    for (int y = 0; y < picture.h(); ++y) {
        const std::span<const Rgba> row = picture.row(y);
        if (std::ranges::find(row, 0, &Rgba::a) != row.end()) return {};
    }
    return commonest_colour(border_pixels(picture));
}

int Components::add(Component component) {
    components_.push_back(component);
    return sets_.add();
}

void Components::grow(int number, Component more) {
    Component& component = components_[root_of(number)];
    component = {enclosing(component.box, more.box), component.pixels + more.pixels};
}

void Components::join(int a, int b) {
    a = root_of(a);
    b = root_of(b);
    if (a == b) return;
    if (components_[a].pixels < components_[b].pixels) std::swap(a, b);
    grow(a, components_[b]);
    sets_.join(a, b);
}

std::vector<Component> Components::roots() const {
    std::vector<Component> roots;
    for (int number = 0; number < count(); ++number) {
        if (sets_.is_root(number)) roots.push_back(components_[number]);
    }
    return roots;
}

int ComponentFinder::add(Rect run) {
    int component = no_component;
    int x = std::max(0, run.x - reach_);
    if (last_.component != no_component && last_.y == run.y && last_.right > x) {
        component = last_.component;
        x = searched_;
    }
    searched_ = std::min(count_of(lowest_), run.right() + reach_);
    while (x < searched_) {
        const Run& above = lowest_[x++];
        if (above.component == no_component || run.y - above.y > reach_) continue;
        if (component == no_component) component = above.component;
        components_.join(component, above.component);
        // Any later run in these columns is already joined to `above`.
        x = above.right;
    }
    if (component == no_component) component = components_.add({});
    components_.grow(component, {run, run.w});
    last_ = {run.y, run.right(), component};
    std::fill_n(&lowest_[run.x], run.w, last_);
    return component;
}

std::vector<Component> ComponentFinder::take_finished(int y) {
    std::vector<int> new_numbers(components_.count(), no_component);
    Components open;
    for (Run& run : lowest_) {
        if (y - run.y >= reach_) run.component = no_component;
        if (run.component == no_component) continue;
        int& number = new_numbers[components_.root_of(run.component)];
        if (number == no_component) number = open.add(components_.at(run.component));
        run.component = number;
    }
    std::vector<Component> finished;
    for (int number = 0; number < components_.count(); ++number) {
        if (components_.root_of(number) == number && new_numbers[number] == no_component)
            finished.push_back(components_.at(number));
    }
    components_ = std::move(open);
    return finished;
}

}  // namespace celmill
