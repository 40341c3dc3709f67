#include "server/support/capabilities.h"

#include "server/support/error.h"
#include "server/support/words.h"

#include <algorithm>
#include <pugixml.hpp>

namespace stillframe::server {
namespace {

struct FeatureName {
    std::string_view name;
    std::string_view lack;
    std::string_view remedy;
};

// In the order of Feature.
constexpr std::array<FeatureName, 5> featureNames{
    {{"ShaderDebugger", "shaders cannot be stepped",
      "FD/PixelHistory.xml gives a shader's output, and FD/Experiments/ReplaceShader can make it "
      "show any value"},
     {"CallStacks", "captures hold no call stacks",
      "FC/CaptureLog.txt has the calls that lead up to a draw"},
     {"AllResources", "captures hold only what the frame uses",
      "Capture a frame that uses the resource"},
     {"SingleSamples", "single samples cannot be read",
      "Leave out `sample`, to get them resolved into one"},
     {"Export", "a frame cannot be written as C",
      "Send the capture, once FC/Reduce.xml has cut it down"}}};

} // namespace

Capabilities readCapabilities(const std::filesystem::path& manifest) {
    pugi::xml_document document;
    document.load_file(manifest.c_str());
    const pugi::xml_node wrapper = document.child("wrapper");
    const std::string api(trimmed(wrapper.child_value("API")));
    Capabilities capabilities;
    for (const pugi::xml_node entry : wrapper.child("capabilities").children()) {
        if (std::ranges::count(split(entry.attribute("for").as_string(api.c_str()), ' '), api) == 0)
            continue;
        const std::string_view name = entry.attribute("name").value();
        const auto positionIn = [&](const auto& known, auto nameOf) {
            const auto found = std::ranges::find(known, name, nameOf);
            if (found == known.end())
                throw Error(Fault::Failed,
                            "{} has the unknown {} '{}'. Build or install Stillframe again.",
                            manifest.string(), entry.name(), name);
            return found - known.begin();
        };
        if (entry.name() == std::string_view("stage"))
            capabilities
                .stages[protocol::StageId(positionIn(protocol::stageNames, std::identity()))] =
                trimmed(entry.child_value());
        else
            capabilities.features.insert(Feature(positionIn(featureNames, &FeatureName::name)));
    }
    return capabilities;
}

std::string explainLack(Feature feature, const std::string& api) {
    const FeatureName& known = featureNames.at(std::size_t(feature));
    return fmt::format("for {}, {}. {}.", api, known.lack, known.remedy);
}

} // namespace stillframe::server
