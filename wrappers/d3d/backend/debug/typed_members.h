// Reads an experiment's value into a type of Direct3D's tables.
#pragma once

#include "protocol/data/debugging_data.h"
#include "wrappers/d3d/calls/api.h"

namespace stillframe::d3d {

// In any letter case, and with or without a prefix such as D3DRS_.
bool isNamed(std::string_view name, const std::string& wanted);

// Throws BadRequest if so many of that type cannot hold it.
void readValue(const protocol::Experiment& experiment, const Type& type, std::size_t count,
               void* into);
// The member that is `wanted`, if `prefix` goes before each one's name. False if there is none.
bool readMember(const protocol::Experiment& experiment, const std::string& wanted, const Type& type,
                void* item, const std::string& prefix = "");

} // namespace stillframe::d3d
