#include "wrappers/gl/backend/debug/probe.h"

#include "wrappers/gl/backend/inspect/draw_kind.h"
#include "wrappers/gl/state/context_state.h"

#include <regex>

namespace stillframe::gl {
namespace {

bool sourceHas(Replayer& replayer, const std::function<bool(const LinkedShader&)>& matches) {
    std::set<GLuint> programs;
    for (const ShaderStage& stage : shaderStages())
        programs.insert(programOfStage(replayer.device().features(), stage.type));
    clearErrors();
    return std::ranges::any_of(programs, [&](GLuint name) {
        const LinkedProgram& program = replayer.executor().programs().linked(name);
        return !program.hasSource() || std::ranges::any_of(program.shaders, matches);
    });
}

GLenum sampleQuery(const Features& features) {
    return features.es() ? GL_ANY_SAMPLES_PASSED : GL_SAMPLES_PASSED;
}

} // namespace

bool rasterizes(const CaptureFile& file, std::uint32_t draw) {
    return draw != 0 && !clearsOrCopies(kindOf(callOf(file, draw))) &&
           kindOf(callOf(file, draw)) != DrawKind::Dispatch;
}

bool mayUse(Replayer& replayer, std::string_view word) {
    return sourceHas(replayer, [&](const LinkedShader& shader) {
        return shader.source.find(word) != std::string::npos;
    });
}

bool mayDiscard(Replayer& replayer) {
    return (replayer.device().features().legacy() && glIsEnabled(GL_FRAGMENT_PROGRAM_ARB)) ||
           mayUse(replayer, "discard");
}

bool mayWriteStorage(Replayer& replayer, bool inFragmentStage) {
    return sourceHas(replayer, [&](const LinkedShader& shader) {
        const auto has = [&](const char* word) {
            return shader.source.find(word) != std::string::npos;
        };
        static const std::regex block(R"((readonly\s[\w\s]*)?\bbuffer\s+\w+\s*\{)");
        if ((shader.type == GL_FRAGMENT_SHADER) != inFragmentStage)
            return false;
        if (has("imageStore") || has("imageAtomic") || has("atomic"))
            return true;
        return has("buffer") &&
               std::any_of(std::sregex_iterator(shader.source.begin(), shader.source.end(), block),
                           std::sregex_iterator(),
                           [](const std::smatch& match) { return !match[1].matched; });
    });
}

Variant whiteFragments(Replayer& replayer) {
    return {GL_FRAGMENT_SHADER, simpleFragmentShader(replayer, "result = vec4(1);")};
}

bool keepAllFragments(Replayer& replayer, std::optional<ScopedVariant>& variant) try {
    if (mayDiscard(replayer) || mayWriteStorage(replayer, true))
        variant.emplace(replayer, whiteFragments(replayer));
    return true;
} catch (const NoVariant&) {
    return false;
}

DrawProbe::DrawProbe(Replayer& replayer, std::uint32_t draw)
    : m_replayer(replayer), m_draw(draw),
      m_usable((replayer.seekBefore(draw),
                !replayer.inList() && replayer.executor().conditionPasses())) {
    if (!m_usable)
        return;
    const Features& features = replayer.device().features();
    m_settings = readContextSettings(features, {StateGroup::Rasterizer, StateGroup::Output});
    m_drawFramebuffer = getInteger(GL_DRAW_FRAMEBUFFER_BINDING);
    m_readFramebuffer = getInteger(GL_READ_FRAMEBUFFER_BINDING);
    m_twoSidedStencil = features.legacy() && glIsEnabled(GL_STENCIL_TEST_TWO_SIDE_EXT);
    m_pausedFeedback = getInteger(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 &&
                       getInteger(GL_TRANSFORM_FEEDBACK_PAUSED) == 0;
    if (m_pausedFeedback)
        glPauseTransformFeedback();
    // Its second set of state is not among the settings.
    m_leavesTraces = m_twoSidedStencil ||
                     (features.legacy() && getInteger(GL_ACTIVE_STENCIL_FACE_EXT) == GL_BACK);
    clearErrors();
}

DrawProbe::~DrawProbe() {
    if (m_usable) {
        restoreState();
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, m_drawFramebuffer);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, m_readFramebuffer);
        if (m_pausedFeedback)
            glResumeTransformFeedback();
        clearErrors();
    }
    if (m_leavesTraces)
        m_replayer.invalidate();
}

void DrawProbe::draw() {
    const Features& features = m_replayer.device().features();
    const Command& command =
        m_replayer.file().calls()[m_replayer.file().draw(m_draw).begin].command();
    m_leavesTraces =
        m_leavesTraces || mayWriteStorage(m_replayer, true) || mayWriteStorage(m_replayer, false);
    if (command.has(Trait::Arrays) || !features.legacy())
        return m_replayer.runAgain(m_draw);
    // Vertices change the current colour, and a list may change anything.
    const bool list = command.action == Action::CallList;
    CallBuffer before;
    std::vector<DeepStack> stacks;
    glPushAttrib(list ? GL_ALL_ATTRIB_BITS : GL_CURRENT_BIT | GL_LIGHTING_BIT);
    if (list) {
        stacks = findDeepStacks(features);
        writeMatrices(before, features);
        before.add(Id::glActiveTexture, getInteger(GL_ACTIVE_TEXTURE));
        before.add(Id::glUseProgram, getInteger(GL_CURRENT_PROGRAM));
    }
    m_replayer.runAgain(m_draw);
    m_leavesTraces = m_leavesTraces || (list && stacks != findDeepStacks(features));
    runOwnCalls(before);
    glPopAttrib();
}

GLuint DrawProbe::drawInQuery() {
    const GLuint name = beginSampleQuery(m_replayer.device().features());
    draw();
    endSampleQuery(m_replayer.device().features());
    return name;
}

GLuint beginSampleQuery(const Features& features) {
    GLuint name = 0;
    glGenQueries(1, &name);
    glBeginQuery(sampleQuery(features), name);
    return name;
}

void endSampleQuery(const Features& features) {
    glEndQuery(sampleQuery(features));
}

bool anySamples(const Features& features, GLuint name) {
    std::optional<ScopedBuffer> unbound;
    if (features.since(44, never, "GL_ARB_query_buffer_object"))
        unbound.emplace(GL_QUERY_BUFFER, 0);
    const GLuint samples = query<GLuint>(glGetQueryObjectuiv, name, GL_QUERY_RESULT);
    glDeleteQueries(1, &name);
    return samples != 0;
}

void disableWrites() {
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_FALSE);
    glStencilMask(0);
}

void disableTargetTests(const Features& features) {
    for (const GLenum test : {GL_DEPTH_TEST, GL_STENCIL_TEST, GL_SAMPLE_ALPHA_TO_COVERAGE,
                              GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK, GL_DEPTH_BOUNDS_TEST_EXT})
        glDisable(test);
    if (features.legacy())
        glDisable(GL_STENCIL_TEST_TWO_SIDE_EXT);
    clearErrors();
}

void countInStencil(const Features& features) {
    if (features.legacy() && features.has("GL_EXT_stencil_two_side")) {
        glDisable(GL_STENCIL_TEST_TWO_SIDE_EXT);
        glActiveStencilFaceEXT(GL_FRONT);
    }
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_ALWAYS, 0, 0xFF);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    glStencilMask(0xFF);
}

} // namespace stillframe::gl
