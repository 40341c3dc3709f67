// Binds a shader storage buffer for a while. The player's thread.
#pragma once

#include "wrappers/gl/state/driver.h"

namespace stillframe::gl {

class ScopedStorage {
public:
    ScopedStorage(GLuint binding, GLuint buffer) : m_binding(binding) {
        glBindBufferBase(target, binding, buffer);
    }
    ~ScopedStorage() {
        if (m_size > 0)
            glBindBufferRange(target, m_binding, m_was, m_start, m_size);
        else
            glBindBufferBase(target, m_binding, m_was);
        glBindBuffer(target, m_generic);
    }
    ScopedStorage(const ScopedStorage&) = delete;
    ScopedStorage& operator=(const ScopedStorage&) = delete;

private:
    static constexpr GLenum target = GL_SHADER_STORAGE_BUFFER;

    GLuint m_binding;
    GLuint m_was = getInteger(GL_SHADER_STORAGE_BUFFER_BINDING, m_binding);
    GLint64 m_start = getInteger64(GL_SHADER_STORAGE_BUFFER_START, m_binding);
    GLint64 m_size = getInteger64(GL_SHADER_STORAGE_BUFFER_SIZE, m_binding);
    GLuint m_generic = boundBuffer(target);
};

} // namespace stillframe::gl
