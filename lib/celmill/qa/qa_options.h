#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "celmill/base/geometry.h"

namespace celmill {

/// The way that a game's loop keeps time.
enum class Player : std::uint8_t { exact, countdown, stagger };

constexpr auto choice_names(Player /*tag*/) {
    return std::to_array<std::string_view>({"exact", "countdown", "stagger"});
}

enum class BusKind : std::uint8_t { i2c, spi };

constexpr auto choice_names(BusKind /*tag*/) {
    return std::to_array<std::string_view>({"i2c", "spi"});
}

struct Bus {
    BusKind kind = BusKind::i2c;
    std::int64_t clock_hz = 0;

    bool operator==(const Bus&) const = default;
};

/// A screen's refresh rate, and the player that feeds it.
struct Refresh {
    int hz = 60;
    Player player = Player::exact;
    std::optional<int> stagger;  ///< the refreshes that the shortest entry lasts under that player
};

struct QaOptions {
    Refresh refresh;
    bool on_screen = false;  ///< `refresh` was asked for; without it, timelines show ideal timing
    bool one_bit = false;    ///< the art is bound for a 1-bit device
    std::optional<Size> screen;
    std::optional<Bus> bus;
    std::optional<std::int64_t> budget;
};

}  // namespace celmill
