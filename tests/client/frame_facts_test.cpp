#include "client/connection/window_words.h"
#include "client/models/dead_lines.h"
#include "client/models/frame_graph.h"

#include <gmock/gmock.h>

namespace stillframe::client {
namespace {

using namespace models;
using testing::ElementsAre;
using testing::IsEmpty;

ResourceIndex someResources() {
    return {
        {{.id = "texture:1", .label = "Shadow %1", .width = 4, .readBy = {3, 4}, .writtenBy = {1}},
         {.id = "texture:12", .width = 8, .height = 2, .readBy = {4, 5}, .writtenBy = {2, 3}},
         {.id = "buffer:1", .kind = "Buffer", .readBy = {2, 5}}},
        5};
}

TEST(ResourceIndex, NamesThingsByTheirLabels) {
    const ResourceIndex index = someResources();
    EXPECT_EQ(index.withLabels("texture:1, texture:12, texture:1@2"),
              "“Shadow %1”, texture:12, texture:1@2");
    EXPECT_EQ(index.markOf(4), "Shadow %1");
    EXPECT_EQ(index.markOf(5), "texture:12 8×2");
    EXPECT_EQ(index.markOf(2), "");
}

TEST(FrameGraph, JoinsEachReaderToTheLastWriter) {
    const std::vector<protocol::Pass> passes{{"a", {1, 1, 1}}, {"b", {2, 3, 2}}, {"c", {4, 5, 2}}};
    const FrameGraph graph = graphOf(passes, someResources());
    using Flow = FrameGraph::Flow;
    EXPECT_THAT(graph.flows, ElementsAre(Flow{0, 0, 1}, Flow{0, 0, 2}, Flow{1, 0, 2}));
    EXPECT_THAT(graph.boxes[1].outputs, ElementsAre("texture:12"));
    EXPECT_EQ(graph.boxes[2].column, 2);
}

std::vector<int> deadIn(const QString& lines) {
    return deadLines("#version 330\r\n" + QString(lines).replace('|', "\r\n").replace("OR", "||"));
}

TEST(DeadLines, AreThoseThatSurelyAreLeftOut) {
    EXPECT_THAT(deadIn("#define N 2|#if N > 3|a|#elif N == 2 // yes|b|#else|c|#endif|d"),
                ElementsAre(3, 7));
    EXPECT_THAT(deadIn("#ifdef GL_ES|a|#if 1|b|#endif|#endif"), ElementsAre(2, 3, 4, 5));
    EXPECT_THAT(deadIn("#if __VERSION__ < 140 OR \\|defined(X)|a|#endif"), ElementsAre(3));
    EXPECT_THAT(deadIn("/*|#if 0|*/|a"), IsEmpty());
}

TEST(DeadLines, AreNoneThatDependOnTheDriver) {
    EXPECT_THAT(deadIn("#ifdef GL_ARB_x|#define A|#else|b|#endif|#ifdef A|c|#else|d|#endif"),
                IsEmpty());
    EXPECT_THAT(deadIn("#if GL_ARB_x && 0|a|#elif GL_y OR 1|b|#else|c|#endif"), ElementsAre(2, 6));
    EXPECT_THAT(deadIn("#define S 1 + 1|#if S * 0|a|#endif|#if 4 / 2|b|#endif|#endif"), IsEmpty());
    EXPECT_THAT(deadLines("#ifdef FROM_COMMAND_LINE\na\n#endif"), IsEmpty());
}

TEST(WindowWords, NameViewsAndLeaveTheUsersPaths) {
    using connection::inWindowWords;
    EXPECT_EQ(inWindowWords("No mesh. FD/Mesh.xml lists them. See Pipeline/OM."),
              "No mesh. The Mesh view lists them. See the Pipeline view.");
    EXPECT_EQ(inWindowWords("Raise FC/KeepMegabytes."),
              "Raise KeepMegabytes in the Commands view.");
    EXPECT_EQ(inWindowWords("Cannot read /home/FD/a.sfc"), "Cannot read /home/FD/a.sfc");
}

} // namespace
} // namespace stillframe::client
