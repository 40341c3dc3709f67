// The arguments of a call whose command is known.
#pragma once

namespace stillframe::vk {

template <class Arguments>
const Arguments& as(const void* arguments) {
    return *static_cast<const Arguments*>(arguments);
}

} // namespace stillframe::vk
