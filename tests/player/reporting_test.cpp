#include "base/c_text.h"
#include "player/export/layout.h"
#include "player/reduce/stripping.h"

#include <gmock/gmock.h>

namespace stillframe::player {
namespace {

TEST(Stripping, GlslKeepsItsLinesAndDirectives) {
    EXPECT_EQ(glslWithoutComments("a// b \\\n c\nd/**/e"), "a \n\nd e");
    EXPECT_EQ(glslWithoutComments("#define A /* x\ny */ 1\nA"), "#define A   1\n\nA");
    EXPECT_EQ(glslWithoutComments("#line 3 \"/home/a.glsl\"\n#include \"//b\"\n"),
              "#line 3 \"\"\n#include \"//b\"\n");
    EXPECT_EQ(glslWithoutComments("a / b /* open"), "a / b  ");
    EXPECT_EQ(assemblyWithoutComments("MOV a, b; # why\r\nEND"), "MOV a, b; \r\nEND");
}

TEST(CText, UsersTextStaysText) {
    EXPECT_EQ(base::cString("a\"\\?\n\x01"
                            "7\xFF"),
              R"("a\"\\\?\n\0017\377")");
    EXPECT_EQ(base::cString("é\xE2\x80\xAE"), R"("é\342\200\256")"); // NOLINT(misc-misleading-*)
    EXPECT_EQ(base::cComment("*/ x /*/\n"), R"(/* * / x / * /\x0a */)");
    EXPECT_EQ(base::cWords(" Ökonomie, 2nd! "), "konomie_2nd");
    EXPECT_EQ(base::cNumber(1.0F) + base::cNumber(-0.0F) + base::cNumber(1e20), "1.0f-0.0f1e+20");
}

TEST(Layout, BreaksOnlyBetweenItems) {
    const std::string text(90, ',');
    EXPECT_EQ(laidOut("f(a, \"" + text + "\", g(b, c));", 4),
              "    f(a,\n        \"" + text + "\",\n        g(b, c));\n");
    Identifiers found;
    addIdentifiers("a1(\"b\\\" c\", 2e5f) /* d */ e", found);
    EXPECT_THAT(found, testing::ElementsAre("a1", "e"));
}

} // namespace
} // namespace stillframe::player
