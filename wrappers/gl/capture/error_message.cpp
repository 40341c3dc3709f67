#include "wrappers/gl/capture/error_message.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

void keepError(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/,
               GLsizei /*length*/, const GLchar* text, const void* message) {
    if (type == GL_DEBUG_TYPE_ERROR)
        *static_cast<std::string*>(const_cast<void*>(message)) = text;
}

} // namespace

std::string messageOfFailure(const Features& features, Arguments call) {
    if (!features.since(43, 32) || call.command().has(Trait::DebugOutput) ||
        getInteger(GL_DEBUG_GROUP_STACK_DEPTH) >= getInteger(GL_MAX_DEBUG_GROUP_STACK_DEPTH))
        return {};
    void* callback = nullptr;
    void* parameter = nullptr;
    glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback);
    glGetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &parameter);
    std::string message;
    const ScopedSwitch synchronous(GL_DEBUG_OUTPUT_SYNCHRONOUS, true);
    glDebugMessageCallback(keepError, &message);
    {
        const ScopedSwitch output(GL_DEBUG_OUTPUT, true);
        // Leaving the group brings back the program's filters.
        glPushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, -1, "Stillframe");
        glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE, 0, nullptr, GL_TRUE);
        callDriver(call.id, call.words);
        glPopDebugGroup();
    }
    glDebugMessageCallback(reinterpret_cast<GLDEBUGPROC>(callback), parameter);
    clearErrors();
    return message;
}

} // namespace stillframe::gl
