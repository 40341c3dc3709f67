// The program in use, with one stage exchanged or with outputs fed back, in its place for a while.
// The player's thread; transform feedback must not be running.
#pragma once

#include "wrappers/gl/replay/replayer.h"

#include <functional>

namespace stillframe::gl {

struct ProgramVariant {
    GLenum stage = GL_FRAGMENT_SHADER; // in a pipeline, this chooses the program
    std::string source;                // of that stage; empty to keep it
    std::vector<std::string> feedback; // outputs to feed back, interleaved
    std::vector<LinkedShader> shaders; // in place of all the program's of those types
    bool alone = false;                // no stage is kept but `stage`
    bool shared = false; // by the program's family; `source` must be for the fragment stage
    // What `shaders` call a uniform or an attribute, if they have renamed any.
    std::function<std::string(const std::string&)> renamed;
};

// The program has no source, or the driver refuses the variant. The message is for the user.
class NoVariant : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// A variant has the program's uniform values and block bindings, and is kept for the next use.
// With no program in use, or none for that stage, the stage stands beside fixed function.
class ScopedVariant {
public:
    ScopedVariant(Replayer& replayer, const ProgramVariant& variant);
    ~ScopedVariant();
    ScopedVariant(const ScopedVariant&) = delete;
    ScopedVariant& operator=(const ScopedVariant&) = delete;

    GLuint program() const { return m_variant; }

private:
    void use(GLuint program, GLbitfield stages) const;

    GLuint m_original;
    GLuint m_pipeline;
    bool m_alone;
    GLuint m_variant = 0;
    GLbitfield m_stages = 0;
    CallBuffer m_subroutines;
    Executor& m_executor;
};

// The version of GLSL ES that the program is written in, even in a desktop context; 0 if none.
int esVersionOf(const Features& features, const LinkedProgram& program);

// A fragment shader that can be linked with the stages in use, for `ProgramVariant::source`. `body`
// sets `result`, a vec4. It may use gl_PrimitiveID where HAS_PRIMITIVE_ID is defined.
std::string simpleFragmentShader(Replayer& replayer, const std::string& body);

} // namespace stillframe::gl
