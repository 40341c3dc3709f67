#include "wrappers/gl/backend/debug/transfers.h"

#include "wrappers/gl/backend/inspect/image_objects.h"
#include "wrappers/gl/backend/inspect/resource_ids.h"

namespace stillframe::gl {
namespace {

bool isTransfer(Call call) {
    const Command& command = call.command();
    return command.has(Trait::WritesTexture | Trait::WritesRenderbuffer) &&
           !command.has(Trait::Attaches | Trait::Draw) && !command.find("access") &&
           call.id() != Id::glBindImageTextures && call.error() == GL_NO_ERROR &&
           !call.is(CallFlag::Skipped);
}

bool paintsWindowColor(Arguments call) {
    return call.id == Id::sfPaint && call.at<NameClass>(0) == NameClass::Surface &&
           call.at<Aspect>(3) == Aspect::Color;
}

// Along one axis. A call without an offset fills the whole image.
std::pair<GLint, GLint> spanOf(Arguments call, const char* offset, const char* size) {
    if (!call.command().find(offset))
        return {0, INT_MAX};
    const Box box = boxOf(call.get<GLint>(offset), 0, call.get<GLint>(size, 1), 0);
    return {box.first.x, box.end.x};
}

void addSpans(player::Destination& to, Arguments call, const std::array<const char*, 6>& names) {
    std::tie(to.box.first.x, to.box.end.x) = spanOf(call, names[0], names[1]);
    std::tie(to.box.first.y, to.box.end.y) = spanOf(call, names[2], names[3]);
    std::tie(to.firstLayer, to.endLayer) = spanOf(call, names[4], names[5]);
}

} // namespace

std::vector<player::Transfer> listTransfers(const CaptureFile& file) {
    std::vector<player::Transfer> all;
    for (std::size_t at = file.draw(0).end; at < file.calls().size(); ++at)
        if (const Call call = file.calls()[at]; isTransfer(call))
            all.push_back({at, call.command().name});
        else if (paintsWindowColor(call.arguments()))
            all.push_back({at, player::leftByPresent});
    return all;
}

std::optional<player::Destination> destinationOf(Replayer& replayer, Arguments call) {
    const ScopeExit finally(clearErrors);
    Names& names = replayer.names();
    if (paintsWindowColor(call))
        return player::Destination{idOf(keyOfWindow(call.at(1))), 0,
                                   boxOf(0, 0, call.at<GLint>(6), call.at<GLint>(7))};
    if (call.id == Id::glCopyImageSubData) {
        const NameClass nameClass =
            call.get("dstTarget") == GL_RENDERBUFFER ? NameClass::Renderbuffer : NameClass::Texture;
        player::Destination to{idOf(names.keyOf(nameClass, call.get("dstName"))),
                               call.get<GLint>("dstLevel")};
        addSpans(to, call, {"dstX", "srcWidth", "dstY", "srcHeight", "dstZ", "srcDepth"});
        return to;
    }
    if (!call.command().has(Trait::WritesTexture))
        return std::nullopt;
    player::Destination to{
        idOf(call.command().find(NameClass::Texture)
                 ? names.keyOf(NameClass::Texture, call.get(NameClass::Texture))
                 : keyOfOurs(replayer, NameClass::Texture, textureReachedBy(call))),
        call.get<GLint>("level")};
    if (call.command().find("level"))
        addSpans(to, call, {"xoffset", "width", "yoffset", "height", "zoffset", "depth"});
    if (const GLenum face = call.get(Role::Target) - GL_TEXTURE_CUBE_MAP_POSITIVE_X; face < 6)
        std::tie(to.firstLayer, to.endLayer) = std::pair(GLint(face), GLint(face + 1));
    return to;
}

std::optional<Subresource> seenThroughView(Replayer& replayer, Subresource image,
                                           player::ResourceId other) {
    if (image.resource.scope != other.scope || other.scope != replayer.device().group() ||
        !replayer.names().shareStorage(image.resource.number, other.number))
        return std::nullopt;
    for (const auto& [name, sign] : {std::pair{image.resource.number, 1}, {other.number, -1}}) {
        const GLuint texture = replayer.names().find(NameClass::Texture, name);
        const GLenum target = findTextureTarget(texture);
        const ScopedTexture bound(target, texture);
        image.mip += sign * query(glGetTexParameteriv, target, GL_TEXTURE_VIEW_MIN_LEVEL);
        image.layer += sign * query(glGetTexParameteriv, target, GL_TEXTURE_VIEW_MIN_LAYER);
    }
    clearErrors();
    image.resource = other;
    return image;
}

} // namespace stillframe::gl
