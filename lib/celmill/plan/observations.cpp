#include "celmill/plan/observations.h"

#include <algorithm>

namespace celmill {

Observations::Observations(std::vector<Observation> earlier)
    : earlier_(std::move(earlier)), is_used_(earlier_.size()) {}

std::optional<ByteView> Observations::find(std::uint64_t question) {
    const auto earlier = std::ranges::lower_bound(earlier_, question, {}, &Observation::question);
    if (earlier != earlier_.end() && earlier->question == question) {
        is_used_[earlier - earlier_.begin()].store(true, std::memory_order_relaxed);
        return earlier->answer;
    }
    const std::scoped_lock lock(mutex_);
    const auto added = added_.find(question);
    return added == added_.end() ? std::nullopt : std::optional<ByteView>(added->second);
}

void Observations::add(std::uint64_t question, Bytes&& answer) {
    const std::scoped_lock lock(mutex_);
    added_.try_emplace(question, std::move(answer));
}

std::vector<Observation> Observations::sorted(bool with_unused) const {
    std::vector<std::pair<std::uint64_t, const Bytes*>> order;
    order.reserve(earlier_.size() + added_.size());
    for (std::size_t i = 0; i < earlier_.size(); ++i) {
        if (with_unused || is_used_[i]) order.emplace_back(earlier_[i].question, &earlier_[i].answer);
    }
    for (const auto& [question, answer] : added_) order.emplace_back(question, &answer);
    if (!added_.empty()) std::ranges::sort(order);
    std::vector<Observation> all;
    all.reserve(order.size());
    for (const auto& [question, answer] : order) all.push_back({question, *answer});
    return all;
}

}  // namespace celmill
