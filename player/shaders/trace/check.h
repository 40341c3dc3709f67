// What any API's trace starts and ends with: the choice of a fragment, and the comparison with the
// unchanged shader. The player's thread.
#pragma once

#include "player/shaders/trace/values.h"
#include <functional>
#include <map>

namespace stillframe::tracing {

// Both throw BadRequest if there is no such one.
void checkSample(const protocol::ShaderInvocation& wanted, int samples);
// Unless the user names one, the last of those that came furthest.
std::size_t chooseFragment(const std::vector<protocol::Fragment>& all,
                           const protocol::ShaderInvocation& wanted, std::uint32_t draw);

inline bool isShaded(const protocol::Fragment& fragment) {
    return fragment.fate > protocol::Fate::Scissor;
}

// For a geometry or a tessellation shader. `count` is how many that primitive has, if it is known.
std::string whyNoInvocation(const protocol::ShaderInvocation& wanted, std::uint32_t draw,
                            std::size_t count);

// Concludes the check of a stage by all that it stores in its outputs, in turn.
void checkStores(protocol::ShaderTrace& trace, const std::vector<Output>& traced,
                 const std::vector<Output>& real, double tolerance);

// What a dispatch may write, by the resources' ids.
using Memory = std::map<std::string, base::Bytes>;
// Concludes the check. `real` runs the unchanged dispatch.
void checkMemory(protocol::ShaderTrace& trace, Memory traced, const std::function<Memory()>& real);
// Sums up `compared`, and warns. `whyNone` ends a sentence.
void concludeCheck(protocol::ShaderTrace& trace, const std::string& whyNone);

} // namespace stillframe::tracing
