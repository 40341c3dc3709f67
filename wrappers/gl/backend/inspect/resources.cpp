#include "wrappers/gl/backend/inspect/resources.h"

#include "player/player_loop.h"
#include "wrappers/gl/backend/inspect/image_objects.h"
#include "wrappers/gl/backend/inspect/missing.h"

namespace stillframe::gl {
namespace {

using protocol::Resource;

std::string labelOf(const Features& features, NameClass nameClass, GLuint name) {
    static const std::map<NameClass, GLenum> identifiers{{NameClass::Texture, GL_TEXTURE},
                                                         {NameClass::Buffer, GL_BUFFER},
                                                         {NameClass::Renderbuffer, GL_RENDERBUFFER},
                                                         {NameClass::Program, GL_PROGRAM}};
    if (!identifiers.contains(nameClass) || name == 0 || !features.since(43, 32, "GL_KHR_debug"))
        return "";
    return queryText(getInteger(GL_MAX_LABEL_LENGTH), glGetObjectLabel, identifiers.at(nameClass),
                     name);
}

bool selectsResources(Call call) {
    return call.command().has(Trait::SelectsResources);
}

} // namespace

GLint64 bufferSize(const Features& features, GLuint buffer) {
    if (!glIsBuffer(buffer))
        return 0;
    const ScopedBuffer bound(GL_ARRAY_BUFFER, buffer);
    return boundBufferSize(features, GL_ARRAY_BUFFER);
}

std::vector<player::Binding> usesOf(Replayer& replayer, std::uint32_t draw) {
    const DrawCalls parts = callsOfDraw(replayer, draw);
    // Undoing a list's changes costs far less than replaying the frame up to it.
    const bool changesState = std::ranges::any_of(parts.calls, selectsResources);
    const GLint program = changesState ? getInteger(GL_CURRENT_PROGRAM) : 0;
    const GLint depth = changesState ? getInteger(GL_ATTRIB_STACK_DEPTH) : 0;
    if (changesState)
        glPushAttrib(GL_ALL_ATTRIB_BITS);
    std::vector<player::Binding> uses;
    GLint pushed = 0;
    Id lastSeen = Id::Count;
    for (const Call call : parts.calls) {
        if (selectsResources(call)) {
            pushed += int(call.id() == Id::glPushAttrib) - int(call.id() == Id::glPopAttrib);
            if (pushed >= 0)
                replayer.executor().run(call);
            pushed = std::max(pushed, 0);
            lastSeen = Id::Count;
        } else if (drawKindOf(call) != DrawKind::None && lastSeen != call.id()) {
            lastSeen = call.id();
            for (const Binding& binding : bindingsOf(replayer, call, parts.readsArrays()))
                if (binding.resource && (binding.reads || binding.writes))
                    uses.push_back(binding.plain());
        }
    }
    if (!changesState)
        return uses;
    for (GLint extra = getInteger(GL_ATTRIB_STACK_DEPTH) - depth; extra > 0; --extra)
        glPopAttrib();
    if (getInteger(GL_CURRENT_PROGRAM) != program)
        glUseProgram(program);
    clearErrors();
    return uses;
}

Resource describeResource(Replayer& replayer, const ObjectKey& key) {
    player::reportActivity("describing a resource");
    const ScopedOwner owner(replayer, key);
    const Features& features = replayer.device().features();
    Resource resource{resourceId(replayer.file(), key), "Program",
                      labelOf(features, key.nameClass, owner.name())};
    if (key.nameClass == NameClass::Buffer) {
        resource.kind = "Buffer";
        resource.bytes = bufferSize(features, owner.name());
    } else if (kindOf(key.nameClass) == player::ResourceKind::Image) {
        const ImageObject object = describeImageObject(replayer, key, owner.name());
        resource.kind = object.kind;
        resource.mips = object.levels.size();
        for (const MipLevel& level : object.levels)
            resource.bytes += level.bytes;
        if (!object.levels.empty()) {
            const MipLevel& base = object.levels[0];
            resource.format = base.formatName;
            resource.width = base.format.size.width;
            resource.height = base.format.size.height;
            resource.layers = base.layers.size();
            resource.samples = std::max(base.format.samples, 1);
        }
    }
    resource.leftOut = whyLeftOut(replayer, key);
    clearErrors();
    return resource;
}

} // namespace stillframe::gl
