#include "wrappers/gl/backend/debug/no_clipping.h"

#include <fmt/ranges.h>
#include <regex>

namespace stillframe::gl {
namespace {

// Mesa's software drivers clip by any distance that is written, even with its plane switched off.
// So the last vertex stage is made to write 1. Empty if it writes none.
std::vector<LinkedShader> withoutDistances(const LinkedProgram& program,
                                           const std::vector<GLenum>& planes) {
    constexpr std::array<GLenum, 3> stages{GL_GEOMETRY_SHADER, GL_TESS_EVALUATION_SHADER,
                                           GL_VERTEX_SHADER};
    const auto* last = std::ranges::find_if(stages, [&](GLenum one) { return program.has(one); });
    std::vector<LinkedShader> shaders;
    std::set<std::string> distances;
    for (const LinkedShader& one : program.shaders) {
        if (last == stages.end() || one.type != *last)
            continue;
        const std::string& source = shaders.emplace_back(one).source;
        for (const GLenum plane : planes)
            if (source.find("gl_ClipDistance") != std::string::npos)
                distances.insert(
                    fmt::format("gl_ClipDistance[{}] = 1.0", plane - GL_CLIP_DISTANCE0));
        // These have no switch, on any driver.
        static const std::regex cull(R"((gl_CullDistance\s*\[\s*\d\s*\])\s*=)");
        if (source.find("gl_CullDistance") != std::string::npos)
            for (std::sregex_iterator at(source.begin(), source.end(), cull), end; at != end; ++at)
                distances.insert((*at)[1].str() + " = 1.0");
    }
    if (distances.empty())
        return {};
    const std::string ones = fmt::to_string(fmt::join(distances, ", "));
    static const std::regex emit(R"(\bEmitVertex\s*\()");
    static const std::regex main(R"(\bvoid\s+main\b)");
    for (LinkedShader& one : shaders) {
        if (one.type == GL_GEOMETRY_SHADER)
            one.source = std::regex_replace(one.source, emit, ones + ", $&");
        else if (std::regex_search(one.source, main))
            one.source = fmt::format("{}\nvoid main() {{ sfMain(); {}; }}\n",
                                     std::regex_replace(one.source, main, "void sfMain"), ones);
    }
    return shaders;
}

} // namespace

ScopedNoClipping::ScopedNoClipping(Replayer& replayer,
                                   const std::optional<ProgramVariant>& fragmentStage) {
    for (GLint plane = getInteger(GL_MAX_CLIP_DISTANCES); plane-- > 0;)
        if (glIsEnabled(GL_CLIP_DISTANCE0 + plane))
            m_planes.push_back(GL_CLIP_DISTANCE0 + plane);
    clearErrors();
    ProgramVariant both = fragmentStage.value_or(ProgramVariant());
    if (both.shaders.empty()) {
        both.shaders = withoutDistances(
            replayer.executor().programs().linked(getInteger(GL_CURRENT_PROGRAM)), m_planes);
        try {
            if (!both.shaders.empty())
                m_variant.emplace(replayer, both);
        } catch (const NoVariant&) {
            m_variant.reset(); // switching the planes off serves other drivers
        }
    }
    if (!m_variant && fragmentStage)
        m_variant.emplace(replayer, *fragmentStage);
    if (replayer.device().features().since(32, never, "GL_EXT_depth_clamp"))
        m_clamp.emplace(GL_DEPTH_CLAMP, true);
    for (const GLenum plane : m_planes)
        glDisable(plane);
}

ScopedNoClipping::~ScopedNoClipping() {
    for (const GLenum plane : m_planes)
        glEnable(plane);
}

} // namespace stillframe::gl
