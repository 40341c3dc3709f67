// Preloaded, it stands in for a driver whose glDrawArrays crashes on one combination of state. With
// HANG set, it never returns there.
#include <GL/gl.h>
#include <cstdlib>
#include <dlfcn.h>
#include <string_view>
#include <unistd.h>

namespace {

using Function = void (*)();

int* volatile nowhere = nullptr;

Function find(const char* name) {
    return reinterpret_cast<Function (*)(const char*)>(dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}

void pickyDrawArrays(GLenum mode, GLint first, GLsizei count) {
    static const auto get = reinterpret_cast<decltype(&glGetIntegerv)>(find("glGetIntegerv"));
    static const auto draw = reinterpret_cast<decltype(&glDrawArrays)>(find("glDrawArrays"));
    const auto has = [](GLenum name, GLint wanted) {
        GLint value = 0;
        get(name, &value);
        return value == wanted;
    };
    if (has(GL_POLYGON_OFFSET_FILL, GL_TRUE) && has(GL_DEPTH_FUNC, GL_GEQUAL) &&
        has(GL_CULL_FACE_MODE, GL_FRONT)) {
        while (std::getenv("HANG") != nullptr)
            pause();
        *nowhere = 1;
    }
    draw(mode, first, count);
}

} // namespace

extern "C" Function eglGetProcAddress(const char* name) {
    return std::string_view(name) == "glDrawArrays" ? reinterpret_cast<Function>(pickyDrawArrays)
                                                    : find(name);
}
