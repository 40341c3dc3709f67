#include "base/text.h"
#include "protocol/forms/profile_forms.h"
#include "protocol/forms/text_forms.h"
#include "protocol/forms/xml_forms.h"

#include <gmock/gmock.h>

namespace stillframe::protocol {
namespace {

using testing::HasSubstr;

const CounterTable table{
    .columns = {{"GPUTime", "", "Float64"}, {"=3D, <odd>", "", "UInt64"}},
    .rows = {{2, {0.25, 12345678901.0}}, {3, {std::nullopt, 0.0}}},
};

TEST(Text, KeepsValidUtf8AndEscapesTheRest) {
    EXPECT_EQ(base::printable("é→😀\t\n"), "é→😀\t\n");
    EXPECT_EQ(base::printableLine("a\r\n\x1b[2J"), R"(a\x0d\x0a\x1b[2J)");
    EXPECT_EQ(base::printable("\xc0\xaf \xed\xa0\x80 \xef\xbf\xbf \xe2\x82"),
              R"(\xc0\xaf \xed\xa0\x80 \xef\xbf\xbf \xe2\x82)");
}

TEST(Xml, GivesMarkupBackAsText) {
    const std::string awkward = "<a href='x'>&amp;\"]]>";
    XmlDocument document("XML");
    document.root().add("text", awkward).attribute("same", awkward);
    pugi::xml_document parsed;
    ASSERT_TRUE(parsed.load_string(document.str().c_str()));
    const pugi::xml_node text = parsed.child("XML").child("text");
    EXPECT_EQ(text.child_value(), awkward);
    EXPECT_EQ(text.attribute("same").value(), awkward);
}

TEST(Counters, AnyNameMakesAValidTag) {
    XmlDocument document("XML");
    write(document.root(), table,
          std::vector<Event>{{.draw = 1, .call = "skipped"}, {.draw = 2, .call = "listed"}});
    EXPECT_THAT(document.str(), HasSubstr("<DrawCall><Index>2</Index><GPUTime>0.250000</GPUTime>"
                                          "<_3D___odd_>12345678901</_3D___odd_></DrawCall>"));
    EXPECT_THAT(document.str(), HasSubstr("<drawcalllist><drawcall><index>2</index><call>listed"));
}

TEST(Counters, CsvQuotesNamesAndLeavesUnmeasuredCellsEmpty) {
    EXPECT_EQ(counterCsv(table), "Index,GPUTime,\"'=3D, <odd>\"\n2,0.250000,12345678901\n3,,0\n");
}

TEST(Traces, ACallIsOneLineWhateverItsArguments) {
    const Trace trace{1,
                      {{7, 5000, 6500, "f", "\"a\nb\"", "", "BAD"}, {8, 7000, 7001, "g", "", "1"}}};
    EXPECT_EQ(callLog(trace), "7 f(\"a\\x0ab\") = void // BAD\n8 g() = 1\n");
    EXPECT_EQ(timingLog(trace), "7 5000 6500\n8 7000 7001\n");
    EXPECT_THAT(chromeTrace(trace, 3),
                HasSubstr(R"("tid":7,"ts":0.000,"dur":1.500,"args":{"arguments":"\"a\\x0ab\"")"));
}

} // namespace
} // namespace stillframe::protocol
