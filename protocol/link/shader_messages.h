// What the server asks of a player to debug a shader. Plain values, in no API's terms.
#pragma once

#include "protocol/data/shader_data.h"
#include "protocol/link/debugging_messages.h"

namespace stillframe::protocol {

struct TraceShader : Request<MessageType::TraceShader, ShaderTrace> {
    std::uint32_t draw = 0;
    ShaderInvocation invocation;
};

// A variable of the fragment shader, at every pixel of the draw.
struct GetShaderValues : Request<MessageType::GetShaderValues, ShaderValues> {
    std::uint32_t draw = 0;
    std::uint32_t source = 0;
    std::uint32_t line = 0;
    std::string name;
    std::uint32_t turn = 0; // the how-manyth time that the line runs; 0 for the last
};

struct FindNotFinite : Request<MessageType::FindNotFinite, NotFiniteLines> {
    std::uint32_t draw = 0;
};

} // namespace stillframe::protocol
