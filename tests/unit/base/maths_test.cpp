#include "celmill/base/maths.h"

#include <cmath>
#include <numbers>

#include <gmock/gmock.h>

namespace celmill::test {

TEST(Maths, AgreesWithTheStandardLibrary) {
    for (int step = -3000; step <= 3000; ++step) {
        const double x = step / 7.0;
        EXPECT_NEAR(maths::exp(x) / std::exp(x), 1, 1e-12) << x;
        EXPECT_NEAR(maths::log(std::exp(x)), x, 1e-12) << x;
        EXPECT_NEAR(maths::asinh(x), std::asinh(x), 1e-14) << x;
        EXPECT_NEAR(maths::sin_degrees(x), std::sin(x * std::numbers::pi / 180), 1e-14) << x;
        EXPECT_NEAR(maths::cos_degrees(x), std::cos(x * std::numbers::pi / 180), 1e-14) << x;
    }
}

TEST(Maths, IsExactWhereTiesAreCommon) {
    EXPECT_EQ(maths::log(1), 0);
    EXPECT_EQ(maths::log2(0.125), -3);
    EXPECT_EQ(maths::exp(0), 1);
    EXPECT_EQ(maths::cos_degrees(-270), 0);
    EXPECT_EQ(maths::sin_degrees(270), -1);
    EXPECT_EQ(maths::exp(maths::log(0)), 0);
}

}  // namespace celmill::test
