#include "celmill/base/input_watch.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace celmill {
namespace {

/// So few are quicker to look at than to listen for.
constexpr std::size_t most_inputs_polled = 64;

std::vector<std::string> folders_of(const Inputs& inputs) {
    std::set<std::string_view> folders;
    for (const Input& input : inputs.all()) {
        const std::string_view path = input.path;
        const std::size_t slash = path.rfind('/');
        if (input.status.kind == FileKind::folder) {
            folders.insert(path);
        } else {
            folders.insert(slash == std::string_view::npos ? "." : path.substr(0, std::max<std::size_t>(slash, 1)));
        }
    }
    return {folders.begin(), folders.end()};
}

}  // namespace

InputWatch::InputWatch(const Inputs& inputs) : inputs_(&inputs) {}

bool InputWatch::may_have_changed(Clock::time_point now) {
    if (inputs_->all().size() <= most_inputs_polled) return true;
    if (signal_) return signal_() || go_round(now);
    signal_ = inputs_->files().watch(folders_of(*inputs_));
    last_look_ = now;
    return true;
}

bool InputWatch::go_round(Clock::time_point now) {
    constexpr int share_of_time = 100;
    constexpr Clock::duration longest_look = std::chrono::milliseconds(20);
    time_left_ = std::min(time_left_ + (now - std::exchange(last_look_, now)) / share_of_time, longest_look);
    const std::span<const Input> all = inputs_->all();
    const Clock::time_point end = Clock::now() + time_left_;
    bool has_changed = false;
    for (std::size_t looked = 0; looked < all.size() && !has_changed && Clock::now() < end; ++looked)
        has_changed = inputs_->has_changed(all[next_++ % all.size()]);
    time_left_ = end - Clock::now();
    return has_changed;
}

}  // namespace celmill
