// What the Khronos validation layer says of a capture's commands. They are recorded with the
// program's own layouts and barriers, on a device of their own, and never run. The player's thread.
#pragma once

#include "wrappers/vk/replay/survey.h"

namespace stillframe::vk {

struct Complaint {
    std::size_t position = 0;
    std::string rule; // its id; of a hazard, such as read-after-write
    bool isHazard = false;
    std::string text;
    std::string subject;
};

struct Validation {
    std::vector<Complaint> complaints; // each rule once for a draw and the calls that lead up to it
    std::string whyNot;                // if the layer could not be asked
};

Validation validate(const CaptureFile& file, const Survey& survey);

} // namespace stillframe::vk
