#include "server/support/value.h"
#include "tests/server/helpers.h"

namespace stillframe::server {
namespace {

TEST(Value, IgnoresCaseAndSurroundingSpaces) {
    EXPECT_TRUE(Value("n", " tRuE ").boolean());
    EXPECT_FALSE(Value("n", "0").boolean());
    EXPECT_EQ(Value("n", "0XfF").integer(), 255U);
    EXPECT_EQ(Value("n", "010").integer(), 10U);
    EXPECT_EQ(Value("n", "1, 2").list().at(1).integer(), 2U);
    EXPECT_EQ(Value("n", "2.5e-1").number(0, 1), 0.25);
}

TEST(Value, RefusesAnythingButAWholeValueInRange) {
    for (const char* text : {"", "-1", "1.5", "3x", "0x", "11", "18446744073709551616"})
        EXPECT_THAT([&] { Value("n", text).integer(0, 10); },
                    failsWith(Fault::BadValue, "from 0 to 10"))
            << text;
    for (const char* text : {"", "0,5", "nan", "inf", "-0.1", "1e999"})
        EXPECT_THAT([&] { Value("n", text).number(0, 10); }, failsWith(Fault::BadValue, "point"))
            << text;
    EXPECT_THAT([] { Value("On", "yes").boolean(); },
                failsWith(Fault::BadValue, "On cannot be 'yes'. Give True"));
}

} // namespace
} // namespace stillframe::server
