#include "wrappers/gl/replay/shader_rebinding.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {

ShaderRebinding::Objects ShaderRebinding::make(const Features& features) {
    Objects objects;
    const std::string version = features.es() ? "#version 100\n" : "#version 110\n";
    // Mesa shares shaders that are alike, so these differ from each other and from any program's.
    for (std::size_t turn = 0; turn < objects.programs.size(); ++turn) {
        const auto setting = [&](const char* output) {
            return fmt::format("{}void main() {{ {} = vec4(0.31415{}); }}", version, output, turn);
        };
        objects.programs.at(turn) = buildProgram({{GL_VERTEX_SHADER, setting("gl_Position")},
                                                  {GL_FRAGMENT_SHADER, setting("gl_FragColor")}});
    }
    glGenVertexArrays(1, &objects.vertexArray);
    glGenFramebuffers(1, &objects.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, objects.framebuffer);
    const GLuint target = bindNewRenderbuffer(GL_RGBA8, {1, 1});
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    return objects;
}

void ShaderRebinding::run(Device& device, const CaptureLayout& layout) {
    if (device.driver().find("Mesa") == std::string::npos)
        return;
    for (const ContextLayout& context : layout.contexts) {
        if (std::ranges::count(layout.contexts, context.shareGroup, &ContextLayout::shareGroup) <
                2 ||
            !device.featuresOf(context.id).since(30, 30))
            continue;
        device.use({context.id});
        if (!m_objects.contains(context.id))
            m_objects[context.id] = make(device.features());
        Objects& objects = m_objects[context.id];
        std::swap(objects.programs[0], objects.programs[1]);
        glBindFramebuffer(GL_FRAMEBUFFER, objects.framebuffer);
        glBindVertexArray(objects.vertexArray);
        glUseProgram(objects.programs[0]);
        glFinish();
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

} // namespace stillframe::gl
