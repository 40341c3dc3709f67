// Sizes are asked for by name alone. Binding each object could disturb the program, so a context
// without direct state access gets only counts.
#include "wrappers/gl/capture/object_counts.h"

#include "wrappers/gl/capture/tracking/context.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

std::uint64_t bytesOfTexture(GLuint name) {
    constexpr GLint mostLevels = 16;
    const auto target = GLenum(query(glGetTextureParameteriv, name, GL_TEXTURE_TARGET));
    if (target == GL_TEXTURE_BUFFER)
        return 0;
    std::uint64_t bytes = 0;
    std::uint64_t bits = 0;
    for (GLint level = 0; level < mostLevels; ++level) {
        const auto ask = [&](GLenum what) {
            return std::uint64_t(query(glGetTextureLevelParameteriv, name, level, what));
        };
        const std::uint64_t width = ask(GL_TEXTURE_WIDTH);
        if (width == 0 && bytes != 0)
            break;
        if (width == 0)
            continue;
        if (ask(GL_TEXTURE_COMPRESSED) != 0) {
            bytes += ask(GL_TEXTURE_COMPRESSED_IMAGE_SIZE);
            continue;
        }
        if (bits == 0)
            for (const GLenum part :
                 {GL_TEXTURE_RED_SIZE, GL_TEXTURE_GREEN_SIZE, GL_TEXTURE_BLUE_SIZE,
                  GL_TEXTURE_ALPHA_SIZE, GL_TEXTURE_LUMINANCE_SIZE, GL_TEXTURE_INTENSITY_SIZE,
                  GL_TEXTURE_DEPTH_SIZE, GL_TEXTURE_STENCIL_SIZE, GL_TEXTURE_SHARED_SIZE})
                bits += ask(part);
        bytes += width * ask(GL_TEXTURE_HEIGHT) * ask(GL_TEXTURE_DEPTH) * ((bits + 7) / 8) *
                 std::max<std::uint64_t>(ask(GL_TEXTURE_SAMPLES), 1);
    }
    return target == GL_TEXTURE_CUBE_MAP ? 6 * bytes : bytes;
}

std::uint64_t bytesOfBuffer(GLuint name) {
    return query<GLint64>(glGetNamedBufferParameteri64v, name, GL_BUFFER_SIZE);
}

std::uint64_t bytesOfRenderbuffer(GLuint name) {
    const auto ask = [&](GLenum what) {
        return std::uint64_t(query(glGetNamedRenderbufferParameteriv, name, what));
    };
    std::uint64_t bits = 0;
    for (const GLenum part :
         {GL_RENDERBUFFER_RED_SIZE, GL_RENDERBUFFER_GREEN_SIZE, GL_RENDERBUFFER_BLUE_SIZE,
          GL_RENDERBUFFER_ALPHA_SIZE, GL_RENDERBUFFER_DEPTH_SIZE, GL_RENDERBUFFER_STENCIL_SIZE})
        bits += ask(part);
    return ask(GL_RENDERBUFFER_WIDTH) * ask(GL_RENDERBUFFER_HEIGHT) * ((bits + 7) / 8) *
           std::max<std::uint64_t>(ask(GL_RENDERBUFFER_SAMPLES), 1);
}

} // namespace

std::vector<protocol::LiveKind> countObjects() {
    if (currentContext == nullptr || currentContext->inPrimitive)
        return {};
    Context& context = *currentContext;
    const HiddenCalls hidden(context);
    const bool byName = context.features().since(45, 99, "GL_ARB_direct_state_access");
    std::vector<protocol::LiveKind> kinds;
    const auto addSized = [&](const char* title, NameClass nameClass, const auto& bytesOf) {
        const std::vector<GLuint> names = context.names(nameClass).list();
        protocol::LiveKind& kind = kinds.emplace_back(protocol::LiveKind{title, names.size()});
        if (!byName)
            return;
        kind.bytes = 0;
        for (const GLuint name : names)
            *kind.bytes += bytesOf(name);
    };
    std::unique_lock lock(context.group->mutex);
    const std::map<GLuint, GLuint> views = context.group->viewRoots;
    lock.unlock();
    addSized("textures", NameClass::Texture, [&](GLuint name) {
        return glIsTexture(name) && !views.contains(name) ? bytesOfTexture(name) : 0;
    });
    addSized("buffers", NameClass::Buffer,
             [](GLuint name) { return glIsBuffer(name) ? bytesOfBuffer(name) : 0; });
    addSized("renderbuffers", NameClass::Renderbuffer,
             [](GLuint name) { return glIsRenderbuffer(name) ? bytesOfRenderbuffer(name) : 0; });
    // A deleted one is forgotten only once the driver lets go of it.
    kinds.push_back({"programs and shaders",
                     std::uint64_t(std::ranges::count_if(
                         context.names(NameClass::Program).list(),
                         [](GLuint name) { return glIsProgram(name) || glIsShader(name); }))});
    for (const auto& [title, nameClass] : {std::pair{"framebuffers", NameClass::Framebuffer},
                                           {"vertex arrays", NameClass::VertexArray},
                                           {"samplers", NameClass::Sampler}})
        kinds.push_back({title, context.names(nameClass).list().size()});
    return kinds;
}

} // namespace stillframe::gl
