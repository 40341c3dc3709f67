// A frame of two clears, whose time goes to the calls between them. The first argument says which.
// Each frame prints the processor time that those took, which a busy machine hardly changes.
#include "tests/programs/harness/drawing.h"

#include <cstdio>
#include <ctime>
#include <map>

namespace stillframe::programs {
namespace {

constexpr GLsizei side = 2048;
constexpr GLsizeiptr bytes = GLsizeiptr{side} * side * 4;

double processorMilliseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return double(time.tv_sec) * 1e3 + double(time.tv_nsec) / 1e6;
}

GLuint largeTexture() {
    const GLuint texture = newTexture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 12, GL_RGBA8, side, side);
    return texture;
}

Frame scene(const std::string& wanted) {
    static std::vector<std::uint8_t> memory(bytes, 100);
    void* data = memory.data();
    const GLuint unbound = largeTexture();
    const GLuint texture = largeTexture();
    const GLuint source = newFramebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    newBuffer(GL_COPY_READ_BUFFER, bytes, data, GL_STREAM_READ);
    const std::map<std::string, std::function<void()>> works{
        {"glReadPixels",
         [=] {
             glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
             glReadPixels(0, 0, side / 2, side / 2, GL_RGBA, GL_FLOAT, data);
         }},
        {"glGetTexImage", [=] { glGetTexImage(GL_TEXTURE_2D, 1, GL_RGBA, GL_FLOAT, data); }},
        {"glGetTextureImage",
         [=] { glGetTextureImage(unbound, 1, GL_RGBA, GL_FLOAT, bytes, data); }},
        {"glGetBufferSubData", [=] { glGetBufferSubData(GL_COPY_READ_BUFFER, 0, bytes, data); }},
        {"glTexSubImage2D",
         [=] {
             glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RGB, GL_UNSIGNED_BYTE, data);
         }},
        {"glCopyImageSubData",
         [=] {
             glCopyImageSubData(texture, GL_TEXTURE_2D, 0, 0, 0, 0, unbound, GL_TEXTURE_2D, 0, 0, 0,
                                0, side, side, 1);
         }},
        {"glGenerateMipmap", [] { glGenerateMipmap(GL_TEXTURE_2D); }}};
    expect(works.contains(wanted), "the name of a call, as in README.md");
    return [work = works.at(wanted)](int frame) {
        clearBackground(frame);
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "Transfers");
        const double start = processorMilliseconds();
        for (int turn = 0; turn < 3; ++turn)
            work();
        std::printf("work %f\n", processorMilliseconds() - start);
        glPopDebugGroup();
        glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
        clearBackground(frame);
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    run({"costly_calls", {Api::Core}, [&] { return scene(argc > 1 ? argv[1] : ""); }},
        Arguments(argc, argv));
}
