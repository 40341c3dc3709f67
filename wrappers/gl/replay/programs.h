// What each of the player's programs was linked from, which GL forgets, and the shaders that the
// user has put in place of the program's. The player's thread; all of the share group in use.
#pragma once

#include "player/shaders/spirv/for_opengl.h"
#include "wrappers/gl/replay/names.h"
#include "wrappers/gl/replay/prepared_call.h"

#include <memory>

namespace stillframe::gl {

struct LinkedShader {
    GLenum type = 0;
    std::string source; // empty for SPIR-V that GLSL cannot express
    std::string log;
    bool replaced = false;
    std::string disassembly; // only for SPIR-V
};

struct LinkedProgram {
    std::vector<LinkedShader> shaders; // none for a binary
    std::vector<Bytes> inputs;         // calls such as glBindAttribLocation
    bool fromBinary = false;
    bool doubted = false;                      // doubts.h has looked at it
    std::array<std::optional<bool>, 2> stores; // see mayWriteStorage
    std::uint64_t family = 0;                  // 0 for none
    std::uint32_t sharedUses = 0;
    std::map<std::string, GLuint> variants; // see program_variant.h

    bool hasSource() const;
    bool has(GLenum type) const;
    // The driver then knows its uniforms by their locations, and perhaps by no name.
    bool isSpirv() const;
};

class Programs {
public:
    Programs(const Device& device, Names& names) : m_device(device), m_names(names) {}

    // By the player's name. Empty for one that was never linked, and for program 0.
    LinkedProgram& linked(GLuint program) { return m_linked[{m_device.group(), program}]; }
    // Gives another program the attribute locations and other inputs of that link.
    void applyInputs(const LinkedProgram& from, GLuint program);

    // The programs that have the same vertex shader, and besides it only a fragment shader.
    struct Family {
        std::set<GLuint> members;
        std::map<std::string, GLuint> variants;
    };
    Family& familyOf(const LinkedProgram& program) {
        return m_families[{m_device.group(), program.family}];
    }

    // For each program or assembly program, the new source of some of its stages.
    using Replacements = std::map<ObjectKey, std::map<GLenum, std::string>>;
    // They take effect when a program is next linked.
    void setReplacements(Replacements replacements) { m_replacements = std::move(replacements); }
    const Replacements& replacements() const { return m_replacements; }

    // Runs a call that makes, prepares or links a program, and returns its result.
    static bool handles(const Command& command);
    Word run(Call call, PreparedCall& prepared);

private:
    using Key = std::pair<std::uint32_t, GLuint>;

    const std::map<GLenum, std::string>& replacementsOf(NameClass nameClass, GLuint name);
    void link(GLuint name, GLuint program);
    GLuint createLinked(Call call);
    void loadAssembly(PreparedCall& prepared);
    void noteSpirv(Call call, PreparedCall& prepared);
    LinkedShader describeShader(GLuint shader);
    LinkedProgram& renew(GLuint program);
    void joinFamily(LinkedProgram& entry, GLuint program);

    const Device& m_device;
    Names& m_names;
    std::map<Key, LinkedProgram> m_linked;
    std::map<Key, std::vector<Bytes>> m_inputs;   // for the next link
    std::map<Key, spirv::OpenGlShader> m_modules; // by the shader
    std::map<std::pair<std::uint32_t, std::uint64_t>, Family> m_families;
    Replacements m_replacements;
};

std::string shaderLog(GLuint shader);
std::string programLog(GLuint program);

} // namespace stillframe::gl
