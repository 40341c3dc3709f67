#include "wrappers/gl/capture/written_objects.h"

#include "wrappers/gl/calls/call_names.h"
#include "wrappers/gl/capture/native.h"
#include "wrappers/gl/state/digests.h"

#include <utility>

namespace stillframe::gl {
namespace {

bool holdsData(NameClass nameClass) {
    return nameClass == NameClass::Buffer || nameClass == NameClass::Texture ||
           nameClass == NameClass::Renderbuffer;
}

std::vector<GLenum> pointsOf(GLenum attachment) {
    if (attachment == GL_DEPTH_STENCIL_ATTACHMENT)
        return {GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT};
    return {attachment};
}

bool bindsForWriting(Call call) {
    const Command& command = call.command();
    if (command.has(Trait::BindsBuffer))
        return gpuWritesTo(call.arguments().get(Role::Target));
    return call.id() == Id::glBindImageTextures ||
           (command.action == Action::GetHandle && command.has(Trait::WritesTexture)) ||
           (command.has(Trait::WritesTexture) && command.find("access") &&
            call.arguments().get("access") != GL_READ_ONLY);
}

} // namespace

void WrittenObjects::note(Context& context, const Key& key) {
    if (std::get<2>(key) == 0)
        return;
    m_writers[key] = context.shared_from_this();
    if (!context.group->hasImports)
        return;
    m_overwritten.erase(key);
    for (const Key& sibling : siblingsOf(key)) {
        m_writers.erase(sibling);
        m_overwritten.insert(sibling);
    }
}

void WrittenObjects::followDraw(Context& context, Targets& targets, Call call) {
    const Arguments arguments = call.arguments();
    const GLuint framebuffer =
        call.command().has(Trait::Arrays)
            ? targets.drawing
            : arguments.get("drawFramebuffer", arguments.get("framebuffer", targets.drawing));
    if (std::exchange(targets.lastDrawnTo, framebuffer) == framebuffer && targets.upToDate)
        return;
    targets.upToDate = true;
    targets.windowDepth = targets.windowDepth || framebuffer == 0;
    for (auto image = targets.images.lower_bound({framebuffer, 0});
         image != targets.images.end() && image->first.first == framebuffer; ++image)
        note(context, image->second);
}

void WrittenObjects::followDiscard(Context& context, Targets& targets, Call call) {
    const Arguments arguments = call.arguments();
    targets.upToDate = false;
    forEachName(call, [&](NameClass nameClass, GLuint name) {
        m_writers.erase({context.group->id, nameClass, name});
    });
    const auto list = call.command().find("attachments");
    if (!list)
        return;
    const GLuint framebuffer =
        arguments.get(NameClass::Framebuffer,
                      arguments.at(0) == GL_READ_FRAMEBUFFER ? targets.reading : targets.drawing);
    targets.windowDepth = targets.windowDepth && framebuffer != 0;
    const ByteView attachments = call.block(*list).value_or(ByteView());
    for (std::size_t at = 0; at < attachments.size() / sizeof(GLenum); ++at)
        for (const GLenum point : pointsOf(loadWord(Scalar::U32, attachments.data(), at)))
            if (const auto image = targets.images.find({framebuffer, point});
                image != targets.images.end())
                m_writers.erase(image->second);
}

void WrittenObjects::follow(Context& context, ByteView calls, bool inFrame) {
    Targets& targets = m_contexts[context.id];
    const std::uint32_t group = context.group->id;
    for (const Call call : CallRange(calls)) {
        const Command& command = call.command();
        const Arguments arguments = call.arguments();
        if (call.error() != GL_NO_ERROR)
            continue;
        if (call.is(CallFlag::DrawBegin))
            followDraw(context, targets, call);
        if (command.has(Trait::Discards)) {
            followDiscard(context, targets, call);
        } else if (command.has(Trait::Attaches) &&
                   !command.has(Trait::ArrayState | Trait::WritesBuffer)) {
            const NameClass nameClass =
                command.find(NameClass::Texture) ? NameClass::Texture : NameClass::Renderbuffer;
            const GLuint framebuffer = arguments.get(
                NameClass::Framebuffer,
                arguments.at(0) == GL_READ_FRAMEBUFFER ? targets.reading : targets.drawing);
            for (const GLenum point : pointsOf(arguments.at(1)))
                targets.images[{framebuffer, point}] = {group, nameClass, arguments.get(nameClass)};
            targets.upToDate = false;
        } else if (command.action == Action::UseNames && command.find(NameClass::Framebuffer)) {
            if (arguments.at(0) != GL_READ_FRAMEBUFFER)
                targets.drawing = arguments.at(1);
            if (arguments.at(0) != GL_DRAW_FRAMEBUFFER)
                targets.reading = arguments.at(1);
        } else if (command.action == Action::Delete) {
            forEachName(call, [&](NameClass nameClass, GLuint name) {
                m_writers.erase({group, nameClass, name});
                m_overwritten.erase({group, nameClass, name});
                if (nameClass == NameClass::Framebuffer)
                    targets.images.erase(targets.images.lower_bound({name, 0}),
                                         targets.images.upper_bound({name, ~GLenum{0}}));
            });
        } else if (command.action == Action::TextureView) {
            if (m_allocated.contains({group, NameClass::Texture, arguments.at(2)}))
                m_allocated.insert({group, NameClass::Texture, arguments.at(0)});
        } else if (inFrame && (command.has(Trait::Computes) || bindsForWriting(call))) {
            forEachName(call, [&](NameClass nameClass, GLuint name) {
                if (holdsData(nameClass))
                    note(context, {group, nameClass, name});
            });
        }
    }
}

void WrittenObjects::followBindings(Context& context, Arguments call) {
    const Command& command = call.command();
    if (!command.has(Trait::Computes | Trait::Allocates) || command.find(NameClass::ByTarget) ||
        context.openList)
        return;
    const HiddenCalls hidden(context);
    Key key{context.group->id, NameClass::Texture, 0};
    auto& [group, nameClass, name] = key;
    if (command.has(Trait::WritesBuffer)) {
        nameClass = NameClass::Buffer;
        name = call.get(NameClass::Buffer, boundBuffer(call.get(Role::Target)));
    } else if (command.has(Trait::WritesRenderbuffer)) {
        nameClass = NameClass::Renderbuffer;
        name = call.get(NameClass::Renderbuffer, GLuint(getInteger(GL_RENDERBUFFER_BINDING)));
    } else {
        name = textureReachedBy(call);
    }
    if (command.has(Trait::Computes))
        note(context, key);
    else if (call.get<Word>("pixels", call.get<Word>("data")) == 0)
        m_allocated.insert(key);
}

std::vector<WrittenObject> WrittenObjects::read(Context& context) const {
    std::vector<WrittenObject> all;
    std::optional<HelperContext> helper;
    std::uint32_t helpersGroup = 0;
    for (const auto& [key, writer] : m_writers) {
        const auto [group, nameClass, name] = key;
        const bool sameSystem = writer->native.system == context.native.system &&
                                writer->native.display == context.native.display;
        if (writer.get() != &context &&
            (writer->isCurrent || writer->destroyedWhileCurrent || !sameSystem))
            continue;
        if (std::exchange(helpersGroup, group) != group) {
            helper.reset();
            try {
                group == context.group->id ? helper.emplace(context, context.native.drawSurface)
                                           : helper.emplace(context, *writer);
            } catch (const std::runtime_error&) {
                // The capture is whole without these, and says how many it holds.
            }
        }
        const std::lock_guard lock(writer->group->mutex);
        if (!helper ||
            (nameClass == NameClass::Buffer && writer->group->lentBuffers.contains(name)))
            continue;
        if (const auto digest = digestOf(helper->blitter(), nameClass, name))
            all.push_back(
                {group, std::uint8_t(nameClass), name, *digest, m_allocated.contains(key)});
    }
    return all;
}

} // namespace stillframe::gl
