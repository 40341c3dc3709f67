#include "wrappers/gl/capture/tracking/definitions.h"

namespace stillframe::gl {

void Definitions::follow(Call call) {
    const Bytes stored(call.bytes().begin(), call.bytes().end());
    const GLuint bound = m_boundShader.value_or(0);
    switch (call.id()) {
    case Id::glNamedStringARB:
        m_strings[std::string(call.text(2))] = stored;
        return;
    case Id::glBindFragmentShaderATI:
        m_boundShader = m_defining ? bound : call.arguments().at(0);
        return;
    case Id::glDeleteFragmentShaderATI:
        m_shaders.erase(call.arguments().at(0));
        m_boundShader = bound == call.arguments().at(0) ? 0 : bound;
        return;
    case Id::glBeginFragmentShaderATI:
        m_shaders[bound] = stored;
        m_defining = true;
        return;
    default:
        break;
    }
    if (m_defining)
        m_shaders[bound].insert(m_shaders[bound].end(), stored.begin(), stored.end());
    else if (call.id() == Id::glSetFragmentShaderConstantATI)
        m_constants[call.arguments().at(0)] = stored;
    m_defining = m_defining && call.id() != Id::glEndFragmentShaderATI;
}

void Definitions::write(CallBuffer& out) const {
    for (const auto& [name, call] : m_strings)
        out.append(call);
    for (const auto& [name, calls] : m_shaders) {
        out.add(Id::glBindFragmentShaderATI, name);
        out.append(calls);
    }
    for (const auto& [constant, call] : m_constants)
        out.append(call);
    if (m_boundShader)
        out.add(Id::glBindFragmentShaderATI, *m_boundShader);
}

} // namespace stillframe::gl
