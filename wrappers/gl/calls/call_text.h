// Calls as people read them, with enums and masks by name. Any thread.
#pragma once

#include "protocol/data/trace.h"
#include "wrappers/gl/calls/call.h"

namespace stillframe::gl {

std::string valueText(const Parameter& parameter, Word word);
// The value of a parameter such as GL_TEXTURE_WRAP_S: a name if it is an enum, else the number.
std::string settingText(GLenum pname, double value);
// Whether that parameter's value is an enum, whatever type it is passed as.
bool holdsEnum(GLenum pname);
std::string argumentsText(Call call);

struct CallTime {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint32_t thread = 0;
    static auto fields(auto& self) { return std::tie(self.start, self.end, self.thread); }
};

protocol::TracedCall traceOf(Call call, const CallTime& time);

} // namespace stillframe::gl
