// Which program runs each shader stage now, and what of it belongs to that stage. The player's
// thread.
#pragma once

#include "protocol/data/inspection_data.h"
#include "wrappers/gl/backend/inspect/draw_calls.h"

namespace stillframe::gl {

struct StageProgram {
    protocol::StageId stage;
    GLenum type;         // GL_VERTEX_SHADER and so on
    GLenum referencedBy; // the property of a program's resource
    GLuint program = 0;  // GLSL or SPIR-V; 0 if none has this stage
    GLenum assembly = 0; // the target of an ARB program that runs instead

    const LinkedProgram* linked = nullptr;

    // Whether this stage uses that uniform, block or other resource of its program.
    bool uses(const Features& features, GLenum interface, GLuint index) const;
};

bool passesThrough(DrawKind kind, protocol::StageId stage);

// The shader stages that such a draw runs, fixed function included, in order.
std::vector<StageProgram> stagePrograms(Replayer& replayer, DrawKind kind);

GLint resourceProperty(GLuint program, GLenum interface, GLuint index, GLenum property);
std::string assemblySource(GLenum target);

} // namespace stillframe::gl
