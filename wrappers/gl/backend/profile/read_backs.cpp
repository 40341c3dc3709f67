#include "wrappers/gl/backend/profile/read_backs.h"

#include "player/player_loop.h"
#include "wrappers/gl/calls/sizes.h"

namespace stillframe::gl {
namespace {

std::size_t sizeOfLevel(Arguments call) {
    const GLenum target = call.get(Role::Target);
    const bool face =
        target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    const GLenum point = face ? GL_TEXTURE_CUBE_MAP : target;
    const GLuint bound = boundTexture(point);
    glBindTexture(point, textureReachedBy(call));
    const ScopeExit rebind([&] { glBindTexture(point, bound); });
    const GLint level = call.get<GLint>("level", call.get<GLint>("lod"));
    const auto get = [&](GLenum pname) {
        return std::size_t(query(glGetTexLevelParameteriv, target, level, pname));
    };
    if (!call.command().find(Role::Type))
        return get(GL_TEXTURE_COMPRESSED_IMAGE_SIZE);
    return get(GL_TEXTURE_WIDTH) * get(GL_TEXTURE_HEIGHT) * get(GL_TEXTURE_DEPTH) *
           pixelSize(call.get(Role::Format), call.get(Role::Type));
}

std::size_t sizeOfPixels(Arguments call) {
    if (call.command().find("bufSize"))
        return call.get("bufSize");
    return call.command().find(Role::Width) ? imageShape(call).size() : sizeOfLevel(call);
}

void mapAndUnmap(const PreparedCall& prepared) {
    const Arguments call = prepared.arguments();
    const GLuint buffer = call.command().find(NameClass::Buffer)
                              ? call.get(NameClass::Buffer)
                              : boundBuffer(call.get(Role::Target));
    if (callDriver(prepared.id, prepared.words.data()) == 0)
        return;
    const ScopedBuffer bound(GL_ARRAY_BUFFER, buffer);
    glUnmapBuffer(GL_ARRAY_BUFFER);
}

} // namespace

void ReadBacks::readInto(std::size_t size, std::size_t parameter, PreparedCall& prepared) {
    if (size > m_room) {
        m_memory = std::make_unique_for_overwrite<std::uint8_t[]>(size);
        m_room = size;
    }
    prepared.words.at(parameter) = toWord(m_memory.get());
    callDriver(prepared.id, prepared.words.data());
}

bool ReadBacks::repeat(Call call) {
    const Command& command = call.command();
    const Features& features = m_replayer.device().features();
    player::reportActivity(command.name);
    PreparedCall prepared(call, m_replayer.names(), features);
    clearErrors();
    if (command.action == Action::Map) {
        mapAndUnmap(prepared);
        return !raisedError();
    }
    const std::optional<std::size_t> pixels = command.find(Data::PackOutput);
    const std::size_t size = pixels ? sizeOfPixels(prepared.arguments())
                                    : prepared.arguments().get<std::size_t>(Role::Length);
    if (size == 0 || size > std::size_t{INT32_MAX})
        return false;
    std::optional<TightPixels> tight;
    if (pixels)
        tight.emplace(features, TightPixels::Pack);
    readInto(size, pixels.value_or(command.parameterCount - 1), prepared);
    return !raisedError();
}

} // namespace stillframe::gl
