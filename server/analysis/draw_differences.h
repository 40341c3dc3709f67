// What differs between the inputs of two draws, as lines for people to read. Any thread.
#pragma once

#include "protocol/data/inspection_data.h"
#include <set>

namespace stillframe::server::analysis {

using Lines = std::vector<std::string>;

// Resources count by what they hold, since their numbers mean nothing across captures.
Lines differingState(const protocol::Pipeline& a, const protocol::Pipeline& b);
// `blameless` are the bindings to leave out.
Lines differingUniforms(const protocol::Pipeline& a, const protocol::Pipeline& b,
                        const std::set<std::string>& blameless);
Lines differingShaders(const protocol::Pipeline& a, const protocol::Pipeline& b);
Lines differingResources(const std::vector<protocol::Resource>& a,
                         const std::vector<protocol::Resource>& b,
                         const std::set<std::string>& blameless);
Lines differingVertices(const protocol::Table& a, const protocol::Table& b);

} // namespace stillframe::server::analysis
