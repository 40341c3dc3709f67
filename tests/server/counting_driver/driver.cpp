#include "tests/server/counting_driver/driver.h"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <dlfcn.h>
#include <sstream>
#include <string>
#include <utility>

namespace stillframe::counting {
namespace {

const std::vector<const char*> extensions =
    isRadeonsi() ? std::vector{"GL_AMD_performance_monitor"}
                 : std::vector{"GL_AMD_performance_monitor", "GL_INTEL_performance_query"};

Work work;
GLenum pendingError = GL_NO_ERROR;

Function findReal(const char* name) {
    static const auto real =
        reinterpret_cast<Function (*)(const char*)>(dlsym(RTLD_NEXT, "eglGetProcAddress"));
    return real(name);
}

#define REAL(name) reinterpret_cast<decltype(&(name))>(findReal(#name))

GLenum getError() {
    return pendingError != GL_NO_ERROR ? std::exchange(pendingError, GL_NO_ERROR)
                                       : REAL(glGetError)();
}

void getIntegers(GLenum pname, GLint* values) {
    REAL(glGetIntegerv)(pname, values);
    if (pname == GL_NUM_EXTENSIONS)
        *values += extensions.size();
}

const GLubyte* getIndexedString(GLenum name, GLuint index) {
    if (name != GL_EXTENSIONS)
        return REAL(glGetStringi)(name, index);
    return index < extensions.size() ? reinterpret_cast<const GLubyte*>(extensions[index])
                                     : REAL(glGetStringi)(name, index - extensions.size());
}

const char* nameOfDisplay(const char* names) {
    static std::istringstream unused(names);
    static std::map<void*, std::string> given;
    const auto [entry, isNew] = given.try_emplace(
        reinterpret_cast<void* (*)()>(dlsym(RTLD_NEXT, "eglGetCurrentDisplay"))());
    if (isNew)
        std::getline(unused, entry->second, '|');
    return entry->second.c_str();
}

const GLubyte* getString(GLenum name) {
    if (const char* names = std::getenv("COUNTING_RENDERERS");
        names != nullptr && name == GL_RENDERER)
        return reinterpret_cast<const GLubyte*>(nameOfDisplay(names));
    if (name == GL_VENDOR)
        return reinterpret_cast<const GLubyte*>(isRadeonsi() ? "AMD" : "Intel");
    return REAL(glGetString)(name);
}

void drawArrays(GLenum mode, GLint first, GLsizei count) {
    std::array<GLint, 4> viewport{};
    getIntegers(GL_VIEWPORT, viewport.data());
    work = {work.draws + 1, work.vertices + count, work.area + viewport[2] * viewport[3]};
    REAL(glDrawArrays)(mode, first, count);
}

Functions allFunctions() {
    Functions all{ENTRY(glGetError, getError), ENTRY(glGetIntegerv, getIntegers),
                  ENTRY(glGetStringi, getIndexedString), ENTRY(glGetString, getString),
                  ENTRY(glDrawArrays, drawArrays)};
    all.merge(amdFunctions());
    all.merge(intelFunctions());
    return all;
}

} // namespace

bool isRadeonsi() {
    const char* name = std::getenv("COUNTING_DRIVER");
    return name != nullptr && name == std::string_view("radeonsi");
}

Work workSoFar() {
    return work;
}

void raise(GLenum error) {
    pendingError = error;
}

GLsizei copyText(std::string_view text, std::size_t room, GLchar* into) {
    const std::size_t length = text.copy(into, room - 1);
    into[length] = '\0';
    return GLsizei(length);
}

} // namespace stillframe::counting

extern "C" stillframe::counting::Function eglGetProcAddress(const char* name) {
    using namespace stillframe::counting;
    static const Functions ours = allFunctions();
    const bool inPlayer =
        std::string_view(program_invocation_short_name).starts_with("stillframe-player");
    return inPlayer && ours.contains(name) ? ours.at(name) : findReal(name);
}
