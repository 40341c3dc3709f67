// Each description in both directions: what is written is what is read.
#include "protocol/forms/advice_forms.h"
#include "protocol/forms/debugging_forms.h"
#include "protocol/forms/inspection_forms.h"
#include "protocol/forms/outline_forms.h"
#include "protocol/forms/pipeline_forms.h"
#include "protocol/forms/profile_forms.h"
#include "protocol/forms/server_forms.h"
#include "protocol/forms/shader_forms.h"
#include "protocol/forms/xml_forms.h"
#include "wrappers/cl/protocol/kernel_forms.h"

#include <gmock/gmock.h>

namespace stillframe::protocol {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string awkward = "<a href='x'> & \"é\"]]>";

std::string xmlOf(const auto&... values) {
    XmlDocument document("XML");
    write(document.root(), values...);
    return document.str();
}

// Every member comes back.
template <class T>
void expectSameValue(const T& value, const T& start = {}) {
    const std::string xml = xmlOf(value);
    EXPECT_EQ(encode(read(xml, start)), encode(value)) << xml;
}

// Everything that the reply holds comes back.
template <class T>
T expectSameXml(const T& value) {
    T again = read<T>(xmlOf(value));
    EXPECT_EQ(xmlOf(again), xmlOf(value));
    return again;
}

template <class T>
void expectRefusal(const std::string& xml, const char* words) {
    EXPECT_THAT([&] { read<T>(xml); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr(words)));
}

TEST(RoundTrip, Frames) {
    expectSameValue(std::vector<Event>{{Event::Kind::MarkerBegin, 0, "push", awkward},
                                       {Event::Kind::Draw, 1, "draw", awkward, ~0ULL, "INVALID"},
                                       {Event::Kind::MarkerEnd, 1, "pop"}});
    expectSameValue(Fidelity{0, 9, awkward, {"a", "b"}, 2, {"texture:1"}, {"buffer:2"}});
    expectSameValue(Fidelity{std::nullopt, 0, "", {"no picture"}});
    expectSameValue(TargetStatus{.frames = 3, .windows = {{1, 2, 3, 4}}});
    expectSameValue(Progress{awkward, 1, 2});
    expectSameXml(CaptureInfo{"API", "/bin/a", awkward, 7, 64, 9, "v", "r", "d", {"A=1"}, {"w"}});
}

TEST(RoundTrip, Debugging) {
    const PixelValue pixel{{0.5, -1, INFINITY, 4294967295}, 0.25, 255};
    const std::vector<Fragment> fragments{{Fate::Culled, 0, false},
                                          {Fate::Depth, 7, true, pixel, {1, 2, 3, 4}, 0.5}};
    expectSameValue(PixelHistory{"texture:1",
                                 {{3, "draw", Fate::Depth, pixel, {}, fragments, {awkward}},
                                  {.draw = 4, .after = pixel, .when = PixelEvent::When::Before}}});
    expectSameValue(std::vector<Experiment>{{Experiment::Kind::Uniform, 1, 2, 3, "a", awkward}});
    expectSameValue(std::vector<CallNote>{{1, 2, awkward, "BAD", {"m"}, {"f", "main"}}, {}});
    const Finding finding{3, Finding::Severity::Warning, "kind", "cause", awkward};
    expectSameXml(std::vector<ListedFinding>{{finding, 2}, folded({finding, finding})});
}

TEST(RoundTrip, Shaders) {
    const ShaderVariable variable{"s", "S", "1", {{"s.x", "int", "1"}}, 2};
    expectSameValue(
        ShaderTrace{"PS",
                    {"a", awkward},
                    {{Fate::Alpha}},
                    0,
                    1,
                    4,
                    {variable},
                    {variable},
                    {{.line = 3, .function = "main"},
                     {ShaderStep::Kind::LoopCut, 1, 9, "f", 1, 0, "true", {variable}, {2, 5}}},
                    {variable},
                    ShaderTrace::Ending::Cut,
                    Match::Close,
                    {{Match::Differs, "o", "1", "2"}},
                    FirstNotFinite{1, "s.x"},
                    {"w"}});
    using Kind = ShaderInvocation::Kind;
    expectSameValue(NotFiniteLines{{{"PS", 1, 2, 3, ShaderInvocation{Kind::Fragment, 4, 5}},
                                    {"VS", 0, 2, 3, ShaderInvocation{Kind::Vertex, 4}},
                                    {"CS", 0, 2, 3, ShaderInvocation{Kind::Compute, 4, 5, 6}},
                                    {"GS", 0, 2, 3}},
                                   {"w"}});
    expectSameXml(ValuesSummary{"vec2", 9, 1, "-1", "2.5", {"w"}});
}

TEST(RoundTrip, Inspection) {
    const TitledStage stage{{StageId::PS,
                             true,
                             "program:1",
                             {{"GLSL", awkward, "log", true}},
                             "link",
                             "",
                             {{Section::State, "", "A", "1", "", "0", ""},
                              {Section::Textures, "image", "id", "texture:1", "resource"},
                              {Section::Textures, "image", "unit", "0"},
                              {Section::Textures, "", "count", "1"}}},
                            "Pixel Shader"};
    const TitledPipeline pipeline = expectSameXml(TitledPipeline{3, {stage}, {"note"}});
    EXPECT_EQ(encode<Stage>(pipeline.stages.at(0)), encode<Stage>(stage));
    EXPECT_EQ(expectSameXml(StagePage{stage}).stage.properties.size(), 1);
    expectSameValue(std::vector<Resource>{{"texture:1",
                                           "Texture2D",
                                           awkward,
                                           "R8",
                                           1,
                                           2,
                                           3,
                                           4,
                                           5,
                                           6,
                                           {1, 2},
                                           {3},
                                           {"PS a"},
                                           1,
                                           "big"},
                                          {"buffer:1", "Buffer"}});

    const auto page =
        read<RowPage>(xmlOf(Mesh{{{{"a", 2}}, 7, 9, {0.5, 1}}, "a", "points", 1, {}, {"n"}}));
    ASSERT_EQ(page.rows.size(), 1);
    EXPECT_EQ(std::tie(page.totalRows, page.rows[0].number, page.rows[0].cells.at(0).text,
                       page.notes.at(0)),
              std::tuple(9U, 7U, "0.5, 1", "n"));

    XmlDocument document("XML");
    writeChannels(document.root(), {.image = {1, 1, PixelFormat::Rgba8, {255, 0, 0, 255}}}, 0);
    EXPECT_THAT(read<PixelValue>(document.str()).color, ElementsAre(1, 0, 0, 1));
}

TEST(RoundTrip, AnOutlineOfContextsThatTakeTurns) {
    using Kind = OutlineNode::Kind;
    constexpr std::size_t top = OutlineNode::top;
    const Outline outline = expectSameXml(Outline{{{Kind::Group, top, awkward, {1, 3, 2}, 0, true},
                                                   {Kind::Draw, 0, "a", {1, 1, 1}, 0},
                                                   {Kind::Pass, top, "Pass 1", {2, 2, 1}, 1},
                                                   {Kind::Draw, 2, "b", {2, 2, 1}, 1},
                                                   {Kind::Draw, 0, "c", {3, 3, 1}, 2},
                                                   {Kind::Marker, top, "m", {}, 3}},
                                                  {},
                                                  {{1, 0, "p"}, {3, 0, "q"}, {4, 1, "r"}},
                                                  {"w"}});
    EXPECT_EQ(outline.draws.at(1).program, "q");
    expectSameXml(std::vector<Pass>{{awkward, {1, 3, 3}}});
}

TEST(RoundTrip, Profiles) {
    const std::vector<Counter> columns{{"GPUTime", "", "Float64", "milliseconds"},
                                       {"3D <odd>", awkward, "UInt64", "items"}};
    const Times times{{0.25, 0.5, 2}};
    expectSameValue(CounterSet{columns, awkward});
    expectSameValue(CounterTable{columns,
                                 {{1, {0.5, std::nullopt}, times}, {2, {0.5, 64}, times}},
                                 "WallClock",
                                 "why",
                                 3,
                                 {"w"},
                                 times,
                                 std::vector<CallCost>{{CallCost::Kind::Wait, awkward, 2, false, 3,
                                                        4, 0, times, 1.5, false}}},
                    CounterTable{columns});
    expectSameXml(JudgedBounds{
        {"Pixels", "why"}, {{times, "", 4}, {{}, "no"}, {times}, {times}, true, "WallClock", "r"}});
    EXPECT_THAT(read<JudgedBounds>(xmlOf(JudgedBounds{.experiments = 2})).warnings,
                ElementsAre(HasSubstr("Experiments are changing")));
}

TEST(RoundTrip, Servers) {
    expectSameXml(std::vector<ListedProcess>{{"a",
                                              7,
                                              "/a",
                                              awkward,
                                              "/",
                                              {{"A", true, ProcessState::Held, 3},
                                               {.name = "B", .partOf = "A"},
                                               {"C", false, ProcessState::Ended}}}});
    expectSameXml(std::vector<ListedCapture>{{1, 2, 3, true, false}});
    expectSameXml(StartedProgram{7});
    expectSameXml(std::vector<LaunchedProgram>{{7, "a", false, 3, "exited", {7, 8}}, {9}});
    expectSameXml(std::vector<ListedSetting>{{"speed", "Speed", "/TC", "1.0"}});
    const ListedCommand command{"Go", "Go.xml", "/N/Go.xml", true, awkward, {"x", "y"}, true, true};
    expectSameXml(CommandTree{{{.tag = "Node", .name = "N", .url = "/N", .children = {command}}}});
}

TEST(RoundTrip, Kernels) {
    const Index3 item{{3, 1, 0}};
    const std::vector<Variable> variables{{"s", "S", ""}, {"x", "int", "1", 1}, {"t", "int", "2"}};
    const DispatchInfo dispatch{"k",
                                2,
                                2,
                                item,
                                item,
                                item,
                                "-w",
                                {{"a.cl"}, {"b.h"}},
                                {{"pipes", {1, 4}}},
                                variables,
                                {{"m", "local", "int", 4}},
                                {"n"}};
    expectSameValue(dispatch);
    expectSameXml(KernelCheck{dispatch,
                              {{{"Race", awkward, {{{1, 5}, item, "wrote"}}, 2}},
                               {{"o", 4, 1, "d"}},
                               {{"nowhere", {9, 0}}},
                               {},
                               1,
                               4,
                               "printed",
                               {"n"}},
                              "a sample"});
    expectSameXml(InDispatch<KernelStop>{
        dispatch, {{item}, item, item, "step", "n", {{"f", {1, 2}}, {"k", {0, 9}}}}});
    expectSameXml(InDispatch<std::vector<BreakPoint>>{dispatch, {{{1, 2}, "i < 3"}}});
    expectSameXml(InDispatch<std::vector<ItemValue>>{dispatch, {{item, "1"}, {item}}});
}

TEST(Reading, RefusesWhatCannotBeTrusted) {
    expectRefusal<Fidelity>("<XML><TotalPixels>", "not XML");
    expectRefusal<Fidelity>("<html/>", "no XML element");
    expectRefusal<Fidelity>("<XML/>", "no TotalPixels element");
    expectRefusal<Fidelity>("<XML><TotalPixels>-1</TotalPixels></XML>",
                            "'-1' in place of a number");
    expectRefusal<TitledPipeline>("<XML/>", "no Stage element");
    expectRefusal<TitledPipeline>("<XML><Stage name='XS'/></XML>", "'XS'");
    expectRefusal<Outline>("<XML><Draw index='4000000000'/></XML>", "not numbered");
    expectRefusal<ShaderTrace>("<XML><Trace/><Check/><Source/><Step caller='0'/></XML>", "caller");
}

TEST(Reading, RefusesNestingPastTheLimit) {
    const auto nested = [](int depth) {
        std::string xml = "<XML>";
        for (const char* tag : {"<Group>", "</Group>"})
            for (int level = 0; level < depth; ++level)
                xml += tag;
        return xml + "</XML>";
    };
    EXPECT_EQ(read<Outline>(nested(255)).nodes.size(), 255);
    expectRefusal<Outline>(nested(1'000'000), "256 elements");
    EXPECT_EQ(indentedXml(nested(1'000'000)), "");
}

} // namespace
} // namespace stillframe::protocol
