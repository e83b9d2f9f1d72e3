#pragma once

#include <array>
#include <span>
#include <vector>

#include "celmill/detect/candidates.h"

namespace celmill::detect {

/// For each input a row of its weights in the outputs, and last a row of their offsets.
template <std::size_t Inputs, std::size_t Outputs>
using Layer = std::array<float, (Inputs + 1) * Outputs>;

/// Scores a candidate by its signals. tests/detection/network.py fits it.
struct Network {
    static constexpr std::size_t axis_units = 32;
    static constexpr std::size_t sheet_units = 24;

    Layer<axis::signal_count, axis_units> axis;     ///< the same for both directions
    Layer<axis_units, sheet_units> joint;           ///< a direction's share of the sheet's units
    Layer<sheet::signal_count, sheet_units> sheet;  ///< the share of the sheet's own signals
    std::array<float, sheet_units> output;          ///< the first unit counts as it is, the others where positive
};

/// Several fits to the same pictures, which err differently.
std::span<const Network> fitted_networks();

/// For each of `candidates` the logarithm of its odds: the mean of what the networks say.
std::vector<double> scores_of(std::span<const Candidate> candidates, std::span<const AxisSignals> axes,
                              std::span<const Network> networks);

}  // namespace celmill::detect
