// One stage of the program in use, taken apart, and the variants that are made from it. The
// player's thread.
#pragma once

#include "player/player_loop.h"
#include "player/shaders/glsl/shader.h"
#include "wrappers/gl/backend/debug/draw_target.h"

namespace stillframe::gl {

// Goes to the draw's start. Throws BadRequest unless it runs, and passes through that stage.
void seekStage(Replayer& replayer, std::uint32_t draw, glsl::Stage stage);
// At a draw's start: its geometry and tessellation stages.
std::vector<glsl::Stage> stagesOfPrimitives(Replayer& replayer);
const char* wordsFor(glsl::Stage stage);
// At the draw's start. Throws BadRequest if the draw has no such output.
DrawTarget targetOfDraw(Replayer& replayer, std::uint32_t draw, GLuint output);

class DebuggedStage {
public:
    // Throws BadRequest if there is no GLSL source, and glsl::Untraceable.
    DebuggedStage(Replayer& replayer, std::uint32_t draw, glsl::Stage stage);

    const glsl::Shader& shader() const { return m_shader; }
    const std::vector<std::string>& sources() const { return m_sources; }
    const char* name() const; // as the pipeline has it
    GLuint program() const { return m_program; }
    bool upgraded() const { return m_upgradedFrom != 0; }

    // With these sources for the stage. On desktop OpenGL, a library is one more shader object,
    // of a version that the others need not have.
    ProgramVariant variant(const std::vector<std::string>& sources, const std::string& library,
                           bool alone = false) const;
    // The unchanged vertex shader, with no stage after it.
    ProgramVariant unchangedAlone() const;
    // The head of a shader that can be linked with those of `variant`.
    std::string esVersionLine() const;
    // Throws glsl::Untraceable if the driver refuses.
    void use(std::optional<ScopedVariant>& scoped, const ProgramVariant& variant) const;

    // Which of the fragment shader's outputs that is; -1 if none. `path` is of the variable or an
    // element.
    GLint locationOf(const std::string& path) const;

private:
    std::string libraryVersionLine() const;
    glsl::Tokens tokensOf(const std::string& source, glsl::Stage stage);

    Replayer& m_replayer;
    const Features& m_features;
    GLenum m_type;
    GLuint m_program = 0;
    bool m_es; // its language, which a desktop context takes too
    std::vector<std::string> m_sources;
    int m_esVersion = 0;
    int m_upgradedFrom = 0;
    std::optional<LinkedShader> m_otherStage; // upgraded too, since OpenGL ES links one version
    glsl::Shader m_shader;
};

} // namespace stillframe::gl
