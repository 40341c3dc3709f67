#include "wrappers/gl/backend/inspect/call_work.h"

#include "wrappers/gl/calls/sizes.h"

namespace stillframe::gl {
namespace {

// The parameter that holds what a buffer or a texture is filled with.
std::optional<std::size_t> contentsOf(const Command& command) {
    if (!command.has(Trait::WritesBuffer | Trait::WritesTexture))
        return std::nullopt;
    for (const Data data : {Data::Image, Data::Compressed, Data::Counted})
        if (const auto parameter = command.find(data);
            parameter && command.parameters()[*parameter].nameClass == NameClass::None)
            return parameter;
    return std::nullopt;
}

bool mapsToRead(Call call) {
    const GLbitfield access = call.arguments().get("access");
    return call.command().find(Role::Length) ? (access & GL_MAP_READ_BIT) != 0
                                             : access != GL_WRITE_ONLY;
}

} // namespace

bool copiesBufferOut(const Command& command) {
    return command.has(Trait::Syncs) && command.find(Data::Output) && command.find(Role::Offset) &&
           command.find(Role::Length);
}

Work workOf(Call call) {
    const Command& command = call.command();
    if (call.error() != GL_NO_ERROR)
        return Work::Other;
    switch (command.action) {
    case Action::Compile:
    case Action::ShaderBinary:
    case Action::Link:
    case Action::LoadProgram:
        return Work::Compile;
    case Action::Wait:
        return Work::Wait;
    case Action::Map:
        return mapsToRead(call) ? Work::ReadBack : Work::Other;
    case Action::Create:
    case Action::Delete:
        return Work::Creation;
    default:
        break;
    }
    if (call.id() == Id::glProgramStringARB)
        return Work::Compile;
    if (command.find(Data::PackOutput) || copiesBufferOut(command))
        return Work::ReadBack;
    // Mips are all that is computed within one texture.
    if (command.has(Trait::Computes))
        return command.has(Trait::WritesBuffer | Trait::WritesRenderbuffer | Trait::ReadsTarget)
                   ? Work::Copy
                   : Work::Mipmaps;
    const std::optional<std::size_t> contents = contentsOf(command);
    if (command.has(Trait::Allocates) &&
        (!contents || (!call.block(*contents) && call.arguments().words[*contents] == 0)))
        return Work::Creation;
    return contents ? Work::Upload : Work::Other;
}

std::optional<std::uint64_t> bytesMovedBy(Call call) {
    if (const auto contents = contentsOf(call.command()))
        return inputSize(call.arguments(), *contents);
    if (call.command().has(Trait::Computes) && call.command().find(Role::Length))
        return call.arguments().get<std::uint64_t>(Role::Length);
    return std::nullopt;
}

std::uint64_t bytesGivenTo(Call call) {
    const std::optional<std::size_t> contents = contentsOf(call.command());
    return contents ? call.block(*contents).value_or(ByteView()).size() : 0;
}

} // namespace stillframe::gl
