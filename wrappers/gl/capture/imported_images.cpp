#include "wrappers/gl/capture/imported_images.h"

#include "wrappers/gl/calls/call_names.h"
#include "wrappers/gl/capture/native.h"
#include "wrappers/gl/capture/snapshot/snapshot.h"
#include "wrappers/gl/capture/tracking/objects.h"
#include "wrappers/gl/state/digests.h"
#include "wrappers/inject/clock.h"
#include "wrappers/inject/own_time.h"

#include <utility>

namespace stillframe::gl {
namespace {

constexpr std::size_t mostLastNamed = 8;

// Leaves the program's binding in `out` as it is.
void writeImage(Snapshot& out, Context& context, GLenum target, GLuint name) {
    const Features& features = context.features();
    const Word surface = context.native.drawSurface;
    if (target == GL_RENDERBUFFER) {
        const GLint bound = getInteger(GL_RENDERBUFFER_BINDING);
        writeRenderbuffer(out, HelperContext(context, surface).blitter(), name);
        return out.add(Id::glBindRenderbuffer, GL_RENDERBUFFER, bound);
    }
    const GLuint bound = boundTexture(target);
    const auto knownHeight = [&] {
        const std::lock_guard lock(context.group->mutex);
        return context.group->externalHeights[name];
    };
    if (target == GL_TEXTURE_EXTERNAL_OES)
        writeExternalImage(out, HelperContext(context, surface, HelperApi::Programs).blitter(),
                           name, knownHeight());
    else if (features.es() && name != 0)
        writeTextureImages(out, HelperContext(context, surface).blitter().features(), true, target,
                           name);
    else
        writeTextureImages(out, features, false, target, name);
    if (features.es() && name == 0)
        out.add(Id::sfDoubt, std::string("An image of the window system is bound to texture 0, "
                                         "which OpenGL ES offers no way to read."));
    out.add(Id::glBindTexture, target, bound);
}

} // namespace

void ImportedImages::noteNamed(const Key& key) {
    std::erase(m_lastNamed, key);
    m_lastNamed.push_front(key);
    m_lastNamed.resize(std::min(m_lastNamed.size(), mostLastNamed));
}

void ImportedImages::endFrame() {
    for (const auto& [key, digest] : m_digests)
        m_stale.insert(key);
}

void ImportedImages::follow(Context& context, ByteView calls, const WrittenObjects& written) {
    ShareGroup& group = *context.group;
    if (!group.hasImports)
        return;
    const std::lock_guard lock(group.mutex);
    for (const Call call : CallRange(calls)) {
        // What was drawn to the last target, or was waited for, may be such an image too.
        if (call.command().has(Trait::Inert) || call.id() == Id::sfUseContext ||
            call.command().find(NameClass::Framebuffer)) {
            m_stale.insert(m_lastNamed.begin(), m_lastNamed.end());
            m_stale.insert(written.overwritten().begin(), written.overwritten().end());
        }
        // What was read of it may be the same as before, and the replay's copy not.
        if (call.is(CallFlag::DrawBegin))
            std::erase_if(m_digests,
                          [&](const auto& known) { return written.contains(known.first); });
        forEachName(call, [&](NameClass nameClass, GLuint name) {
            const Key key{group.id, nameClass, name};
            if (!group.importedImages.contains({nameClass, name}) ||
                (call.is(CallFlag::Hidden) && m_digests.contains(key)))
                return;
            m_stale.insert(key);
            noteNamed(key);
        });
    }
}

void ImportedImages::writeIfChanged(Context& context, const Key& key, GLenum target,
                                    CallBuffer& out) {
    inject::OwnTime::beforeReading(glFinish);
    const inject::ClockFreeze freeze;
    const HiddenCalls hidden(context);
    Bytes calls;
    Snapshot image([&](ByteView some) { calls.insert(calls.end(), some.begin(), some.end()); });
    writeImage(image, context, target, std::get<2>(key));
    image.send();
    if (const std::uint64_t digest = digestOf(calls);
        std::exchange(m_digests[key], digest) != digest)
        out.append(calls);
}

void ImportedImages::imported(Context& context, Arguments call, CallBuffer& out) {
    const HiddenCalls hidden(context);
    for (const ImportedImage& image : imagesImportedBy(call)) {
        const Key key{context.group->id, image.nameClass, image.name};
        m_digests.erase(key);
        m_stale.erase(key);
        noteNamed(key);
        writeIfChanged(context, key, image.target, out);
    }
}

void ImportedImages::beforeDraw(Context& context, const WrittenObjects& written, CallBuffer& out) {
    if (m_stale.empty() || context.openList)
        return;
    std::erase_if(m_stale, [&](const Key& key) {
        const auto [group, nameClass, name] = key;
        if (group != context.group->id)
            return false;
        std::unique_lock lock(context.group->mutex);
        const auto found = context.group->importedImages.find({nameClass, name});
        if (found != context.group->importedImages.end() && !written.contains(key)) {
            const GLenum target = found->second;
            lock.unlock();
            writeIfChanged(context, key, target, out);
        }
        return true;
    });
}

} // namespace stillframe::gl
