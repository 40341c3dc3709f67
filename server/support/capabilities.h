// What an API's wrapper and player can do, as the <capabilities> of its manifest say. Plain values.
#pragma once

#include "protocol/data/inspection_data.h"

#include <filesystem>
#include <map>
#include <set>

namespace stillframe::server {

// What only some APIs have.
enum class Feature { ShaderDebugger, CallStacks, AllResources, SingleSamples, Export };

struct Capabilities {
    std::map<protocol::StageId, std::string> stages; // with their titles
    std::set<Feature> features;
};

// An entry with `for="DX10 DX11"` holds only for those APIs. Throws if it names nothing known.
Capabilities readCapabilities(const std::filesystem::path& manifest);

// What to tell someone who asks for it: the cause, and the remedy.
std::string explainLack(Feature feature, const std::string& api);

} // namespace stillframe::server
