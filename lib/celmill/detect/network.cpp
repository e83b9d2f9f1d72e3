#include "celmill/detect/network.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace celmill::detect {
namespace {

/// Each output is added up in the order of the inputs, so it vectorises and is still the same on every machine.
template <std::size_t Outputs, std::size_t Inputs>
std::array<float, Outputs> through(const Layer<Inputs, Outputs>& layer, const std::array<float, Inputs>& inputs) {
    std::array<float, Outputs> outputs{};
    std::copy_n(layer.end() - Outputs, Outputs, outputs.begin());
    // About half the inputs are 0, in no pattern that a branch could follow.
    std::array<std::uint16_t, Inputs> used{};
    std::size_t count = 0;
    for (std::size_t i = 0; i < Inputs; ++i) {
        used[count] = static_cast<std::uint16_t>(i);
        count += inputs[i] != 0;
    }
    for (const std::size_t i : std::span(used).first(count)) {
#pragma GCC unroll 32  // so that the outputs stay in vector registers
        for (std::size_t o = 0; o < Outputs; ++o) outputs[o] += layer[i * Outputs + o] * inputs[i];
    }
    return outputs;
}

/// The same as `std::max(0, unit)`, of which compilers make a branch.
float rectified(float unit) {
    return (unit + std::abs(unit)) / 2;
}

}  // namespace

std::vector<double> scores_of(std::span<const Candidate> candidates, std::span<const AxisSignals> axes,
                              std::span<const Network> networks) {
    std::vector<bool> is_used(axes.size());
    for (const Candidate& candidate : candidates) is_used[candidate.axes[0]] = is_used[candidate.axes[1]] = true;
    std::vector<double> scores(candidates.size());
    std::vector<std::array<float, Network::sheet_units>> shares(axes.size());
    for (const Network& network : networks) {
        for (std::size_t a = 0; a < axes.size(); ++a) {
            if (!is_used[a]) continue;
            auto hidden = through<Network::axis_units>(network.axis, axes[a]);
            for (float& unit : hidden) unit = rectified(unit);
            shares[a] = through<Network::sheet_units>(network.joint, hidden);
        }
        for (std::size_t c = 0; c < scores.size(); ++c) {
            const Candidate& candidate = candidates[c];
            const auto own = through<Network::sheet_units>(network.sheet, candidate.signals);
            float score = 0;
            for (std::size_t u = 0; u < own.size(); ++u) {
                const float unit = shares[candidate.axes[0]][u] + shares[candidate.axes[1]][u] + own[u];
                score += network.output[u] * (u == 0 ? unit : rectified(unit));
            }
            scores[c] += static_cast<double>(score) / count_of(networks);
        }
    }
    return scores;
}

}  // namespace celmill::detect
