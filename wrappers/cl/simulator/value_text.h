// Values as the user reads them. Any thread.
#pragma once

#include "wrappers/cl/protocol/kernel_data.h"
#include "wrappers/cl/simulator/types.h"

#include <functional>

namespace stillframe::cl {

using PointerNamer = std::function<std::string(const Type& pointer, std::uint64_t address)>;

// On one line, cut short if it is long. `namer` may be empty.
std::string valueText(const Value& value, const PointerNamer& namer);
// The value, then its members and first elements.
void listValue(std::vector<protocol::Variable>& list, const std::string& name, const Value& value,
               const PointerNamer& namer, std::uint32_t depth = 0);

} // namespace stillframe::cl
