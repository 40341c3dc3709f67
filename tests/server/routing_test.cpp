#include "tests/server/helpers.h"

namespace stillframe::server::routing {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Url, SlashesAndQuestionMarksSeparateAlike) {
    for (const char* url :
         {"/TC/Speed=0/Go", "/TC?Speed=0&Go", "//TC/?Speed=0?Go/", "/%54C&Speed=%30&Go"})
        EXPECT_THAT(parseSteps(url), ElementsAre(Step{"TC"}, Step{"Speed", "0"}, Step{"Go"}))
            << url;
}

TEST(Url, AValueKeepsEscapedSeparatorsAndInTheQuerySlashes) {
    EXPECT_THAT(parseSteps("/a=%2F%26?b=/x/y=z+1&c="),
                ElementsAre(Step{"a", "/&"}, Step{"b", "/x/y=z+1"}, Step{"c", ""}));
    EXPECT_THAT([] { parseSteps("/a=100%"); }, failsWith(Fault::BadValue, "%25"));
}

class Routing : public testing::Test {
protected:
    Routing() {
        Node& outer = site.serverRoutes.child("Outer", "OuterNode", "The outer node");
        outer.arguments = {"draw"};
        outer.setting(
            "Level", "", [this](Request&) { return level; },
            [this](Request&, const Value& value) { level = value.text(); });
        Node& inner = outer.child("Inner", "InnerNode", "The inner node");
        inner
            .command("Sum.txt", "",
                     [](Request& request) {
                         return textReply(
                             std::to_string(request.requiredArgument("x").integer() +
                                            request.requiredArgument("draw").integer()));
                     })
            .withArguments({"x"});
        inner
            .xml("Echo.xml", "",
                 [](Request& request, protocol::Element xml) { xml.text(request.body()); })
            .withBody();
    }

    std::string get(std::string_view url, std::optional<std::string_view> body = {}) {
        return route(site, url, body, client).body;
    }
    auto getting(const char* url) {
        return [this, url] { get(url); };
    }

    debuggee::ProcessTable processes;
    Site site{
        testRuntime(), processes, makeRoot("the root"), makeRoot(""), {{"MockAPI", makeRoot("")}}};
    TestClient client;
    std::string level = "low";
};

TEST_F(Routing, AValueSetsAndABareNameReads) {
    EXPECT_EQ(get("/outer?LEVEL=a%3Cb"), "OK");
    EXPECT_EQ(get("/Outer/Level"), "a<b");
    EXPECT_EQ(get("/Outer/Settings.xml"),
              "<XML src='settings.xml'><Level name='Level' url='/Outer'>a&lt;b</Level></XML>");
}

TEST_F(Routing, ArgumentsComeFromTheCommandAndFromNodesAboveIt) {
    EXPECT_EQ(get("/Outer/Inner/Sum.txt?X=2&draw=3&Stream=4"), "5");
    EXPECT_EQ(client.progressRate, 4);
    EXPECT_THAT(getting("/Outer/Inner/Sum.txt?x=2"), failsWith(Fault::BadValue, "needs draw"));
}

TEST_F(Routing, AChainMayClimbButAPathMayNot) {
    EXPECT_EQ(get("/Outer/Inner/Sum.txt?x=1&draw=1&Level=high&Level"), "high");
    EXPECT_THAT(getting("/Outer/Inner/Level"), failsWith(Fault::NotFound, "Sum.txt, Echo.xml"));
}

TEST_F(Routing, NothingRunsIfAnyNameIsWrong) {
    EXPECT_THAT(getting("/Outer?Level=high&Levle"), failsWith(Fault::NotFound, "'Levle'"));
    EXPECT_THAT(getting("/Outer?Level=high&commands=1"), failsWith(Fault::BadValue, "no value"));
    EXPECT_EQ(level, "low");
}

TEST_F(Routing, ABodyNeedsAPost) {
    EXPECT_EQ(get("/Outer/Inner/Echo.xml", "a&b"), "<XML src='Echo.xml'>a&amp;b</XML>");
    EXPECT_THAT(getting("/Outer/Inner/Echo.xml"), failsWith(Fault::WrongMethod, "POST"));
}

TEST_F(Routing, TheListingsShowWhatIsRouted) {
    EXPECT_EQ(get("/Outer"), "settings.xml\ncommands\nCommandTree.xml\nLevel\nInner/\n");
    const std::string tree = get("/CommandTree.xml");
    EXPECT_THAT(tree, HasSubstr("<Level name='Level' url='/Outer/Level' editable='TRUE'/>"
                                "<InnerNode name='The inner node' url='/Outer/Inner'>"));
    EXPECT_THAT(tree, HasSubstr("<Sum name='Sum.txt' url='/Outer/Inner/Sum.txt'/>"));
}

TEST_F(Routing, LatestWaitsForAProcessAndAPidDoesNot) {
    client.gone = true;
    EXPECT_THAT(getting("/latest/mockapi/commands"), failsWith(Fault::Interrupted, "left"));
    EXPECT_THAT(getting("/12/MockAPI/commands"), failsWith(Fault::NotFound, "/Process.xml"));
    EXPECT_THAT(getting("/latest/Vulkan/commands"), failsWith(Fault::NotFound, "name MockAPI"));
}

} // namespace
} // namespace stillframe::server::routing
