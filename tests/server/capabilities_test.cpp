#include "base/scope_exit.h"
#include "server/routes/routes.h"
#include "tests/server/helpers.h"

#include <fstream>

namespace stillframe::server {
namespace {

using testing::Contains;
using testing::Not;

Capabilities declared(const std::string& entries) {
    const std::filesystem::path file = testRuntime().folder.newPath("mock.wrapper.xml");
    const base::ScopeExit removal([&] { std::filesystem::remove(file); });
    std::ofstream(file) << "<wrapper><API>MockAPI</API><capabilities>" << entries
                        << "</capabilities></wrapper>";
    return readCapabilities(file);
}

class FewCapabilities : public testing::Test {
protected:
    const routing::Node& layer(const char* name) const {
        return *site.apiRoutes.at("MockAPI").findChild(name);
    }
    auto getting(const std::string& route) {
        return [this, route] { routing::route(site, "/12/MockAPI/" + route, {}, client); };
    }

    debuggee::ProcessTable processes;
    routing::Site site{
        testRuntime(), processes, routes::serverRoutes(), routes::processRoutes(),
        routes::apiRoutes({{.api = "MockAPI",
                            .capabilities = declared("<stage name='PS'>Pixel Shader</stage>"
                                                     "<stage name='VS' for='A MockAPI'>V</stage>"
                                                     "<stage name='GS' for='A'>G</stage>"
                                                     "<feature name='CallStacks'/>")}},
                          nullptr)};
    TestClient client;
};

TEST_F(FewCapabilities, TheTreeHoldsOnlyWhatIsDeclared) {
    std::vector<std::string> titles;
    for (const routing::Node& stage : layer("FD").findChild("Pipeline")->children)
        titles.push_back(stage.title);
    EXPECT_THAT(titles, testing::ElementsAre("V", "Pixel Shader"));
    EXPECT_TRUE(layer("FD").findCommand("CallStack.xml") && layer("FC").findCommand("CallStacks"));
    EXPECT_FALSE(layer("FD").findCommand("ShaderNaN.xml") ||
                 layer("FC").findCommand("AllResources"));
    EXPECT_THAT(layer("FD").findCommand("Pixel.xml")->arguments, Not(Contains("sample")));
}

TEST_F(FewCapabilities, AskingForTheRestGivesCauseAndRemedy) {
    EXPECT_THAT(getting("FD/shadertrace.xml?x=1&y=1"),
                failsWith(Fault::NotFound, "for MockAPI, shaders cannot be stepped. FD/Pixel"));
    EXPECT_THAT(getting("FC/Capture&AllResources=1"), failsWith(Fault::NotFound, "only what the"));
    EXPECT_THAT(getting("FD/Pixel.xml?sample=1"), failsWith(Fault::NotFound, "Leave out `sample`"));
    EXPECT_THAT(getting("FD/Pipeline/GS/State.xml"),
                failsWith(Fault::NotFound, "no stage GS. Choose one of: VS, PS."));
}

TEST(Manifest, AnUnknownCapabilityIsAnError) {
    EXPECT_THAT([] { declared("<feature name='Magic'/>"); },
                failsWith(Fault::Failed, "unknown feature 'Magic'"));
}

} // namespace
} // namespace stillframe::server
