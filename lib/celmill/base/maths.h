#pragma once

#include <cmath>
#include <initializer_list>
#include <limits>
#include <numbers>

/// The last digit of `std::log` and its kin differs between systems, and that can turn a tie. These use only
/// operations whose results IEEE 754 fixes, so they give the same bits everywhere.
namespace celmill::maths {

/// Exact for a power of two.
inline double log2(double x) {
    if (!(x > 0) || std::isinf(x))
        return x == 0 ? -std::numeric_limits<double>::infinity() : x > 0 ? x : std::numeric_limits<double>::quiet_NaN();
    int exponent = 0;
    double fraction = std::frexp(x, &exponent);
    if (fraction < std::numbers::sqrt2 / 2) {
        fraction *= 2;
        --exponent;
    }
    // ln f = 2 (s + s^3 / 3 + s^5 / 5 + ...)
    const double s = (fraction - 1) / (fraction + 1);
    double sum = 0;
    for (const double term :
         {1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 0.2, 1.0 / 3, 1.0})
        sum = sum * (s * s) + term;
    return exponent + 2 * s * sum * std::numbers::log2e;
}

inline double log(double x) {
    return log2(x) * std::numbers::ln2;
}

inline double exp(double x) {
    constexpr double beyond_range = 750;
    if (!(std::abs(x) < beyond_range)) return x < 0 ? 0 : x * std::numeric_limits<double>::infinity();
    const double doublings = std::round(x * std::numbers::log2e);
    const double rest = x - doublings * std::numbers::ln2;
    double sum = 1;
    for (int n = 14; n > 0; --n) sum = 1 + sum * rest / n;
    return std::ldexp(sum, static_cast<int>(doublings));
}

inline double asinh(double x) {
    return std::copysign(log(std::abs(x) + std::sqrt(x * x + 1)), x);
}

inline double hypot(double x, double y) {
    return std::sqrt(x * x + y * y);
}

/// Exact at each right angle.
inline double sin_degrees(double degrees) {
    double angle = std::fmod(degrees, 360);
    if (std::abs(angle) > 180) angle -= std::copysign(360, angle);
    if (std::abs(angle) > 90) angle = std::copysign(180, angle) - angle;
    if (std::abs(angle) == 90) return angle / 90;
    const double x = angle * std::numbers::pi / 180;
    double sum = 1;
    for (int n = 22; n > 0; n -= 2) sum = 1 - sum * x * x / (n * (n + 1));
    return x * sum;
}

inline double cos_degrees(double degrees) {
    return sin_degrees(degrees + 90);
}

}  // namespace celmill::maths
