// A frame of 1,200 draws, each of which depends on the colour, depth and stencil that the earlier
// ones left in several targets. With --copy or --store, draws leave their mark elsewhere too.
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

enum Spread { Nothing, Copy, Store };

GLuint newTarget(int samples) {
    const GLuint framebuffer = newFramebuffer();
    samples == 0 ? attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA16F)
                 : attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    attachRenderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, samples);
    expectComplete();
    return framebuffer;
}

Frame piledDraws(Spread spread) {
    const std::vector<GLuint> targets{newTarget(0), newTarget(4), 0};
    glActiveTexture(GL_TEXTURE1);
    noiseTexture(1, surfaceSize);
    const GLuint zero = 0;
    const GLuint counter = newBuffer(GL_COPY_READ_BUFFER, sizeof zero, &zero);
    quadProgram(std::string(spread == Store ? "buffer Counter { uint count; };\n"
                                            : "const uint count = 0u;\n") +
                R"(
        layout(location = 0) uniform vec4 tint;
        layout(binding = 1) uniform sampler2D copied;
        void main() {
            color = tint + texture(copied, uv) / 4.0 + float(count % 7u) / 16.0;
            gl_FragDepth = tint.r;
        )" + (spread == Store ? "if (tint.a < 0.3) count = uint(tint.g * 64.0); }" : "}"));
    if (spread == Store)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, counter);
    for (const GLenum test : {GL_BLEND, GL_DEPTH_TEST, GL_STENCIL_TEST})
        glEnable(test);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glStencilFunc(GL_NOTEQUAL, 3, 7);
    glStencilOp(GL_INCR_WRAP, GL_KEEP, GL_INCR_WRAP);
    return [=](int frame) {
        for (const GLuint target : targets) {
            glBindFramebuffer(GL_FRAMEBUFFER, target);
            clearBackground(frame);
        }
        for (int draw = 0; draw < 1197; ++draw) {
            glBindFramebuffer(GL_FRAMEBUFFER, targets[draw / 7 % 3]);
            if (draw == 609 && spread == Copy)
                glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, surfaceSize, surfaceSize);
            // One pixel alone writes the counter, so that there is no race.
            const bool stores = spread == Store && draw % 100 == 0;
            glViewport(draw * 37 % 100, draw * 53 % 97, stores ? 1 : 30, stores ? 1 : 30);
            glUniform4f(0, phase(draw * 7) * (1 - float(draw) / 1500), phase(draw / 5),
                        phase(frame), stores ? 0.25F : 0.5F);
            if (stores)
                glFinish();
            drawQuad();
            if (stores) {
                glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
                glFinish();
            }
        }
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    const Spread spread = arguments.has("--copy")    ? Copy
                          : arguments.has("--store") ? Store
                                                     : Nothing;
    run({"piled_draws", {Api::Core}, [&] { return piledDraws(spread); }}, arguments);
}
