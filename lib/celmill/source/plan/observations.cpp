#include "celmill/source/plan/observations.h"

namespace celmill {

Observations::Observations(std::vector<Observation> earlier) {
    known_.reserve(earlier.size());
    for (Observation& each : earlier) known_.try_emplace(each.question, Known{std::move(each.answer)});
}

std::optional<Bytes> Observations::find(std::uint64_t question) {
    const std::scoped_lock lock(mutex_);
    const auto known = known_.find(question);
    if (known == known_.end()) return std::nullopt;
    known->second.is_used = true;
    return known->second.answer;
}

void Observations::add(std::uint64_t question, Bytes answer) {
    const std::scoped_lock lock(mutex_);
    known_.try_emplace(question, Known{std::move(answer), true});
}

std::vector<Observation> Observations::sorted(bool with_unused) const {
    std::vector<Observation> all;
    all.reserve(known_.size());
    for (const auto& [question, known] : known_) {
        if (known.is_used || with_unused) all.push_back({question, known.answer});
    }
    std::ranges::sort(all, {}, &Observation::question);
    return all;
}

}  // namespace celmill
