// What some extensions define without an object that GL could be asked about: named strings for
// #include, and ATI fragment shaders. Each is kept as the calls that made it. Under the share
// group's mutex.
#pragma once

#include "wrappers/gl/calls/call.h"

#include <map>

namespace stillframe::gl {

class Definitions {
public:
    // A call whose action is Define.
    void follow(Call call);
    void write(CallBuffer& out) const;

private:
    std::map<std::string, Bytes, std::less<>> m_strings;
    std::map<GLuint, Bytes> m_shaders;
    std::map<GLuint, Bytes> m_constants;
    std::optional<GLuint> m_boundShader;
    bool m_defining = false;
};

} // namespace stillframe::gl
