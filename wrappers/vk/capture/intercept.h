// The two ways that a program's calls take through the layer. Any thread.
#pragma once

#include "wrappers/vk/calls/api.h"

namespace stillframe::vk {

// Each makes the call, whatever goes wrong on our side.
void intercept(Entry entry, void* arguments);
void interceptRecorded(Entry entry, void* arguments);

} // namespace stillframe::vk
