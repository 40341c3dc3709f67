#include "wrappers/gl/backend/debug/probe.h"

#include "wrappers/gl/state/context_state.h"

#include <regex>

namespace stillframe::gl {
namespace {

bool anyProgram(Replayer& replayer, const std::function<bool(LinkedProgram&)>& matches) {
    std::set<GLuint> programs;
    for (const ShaderStage& stage : shaderStages())
        programs.insert(programOfStage(replayer.device().features(), stage.type));
    clearErrors();
    return std::ranges::any_of(programs, [&](GLuint name) {
        LinkedProgram& program = replayer.executor().programs().linked(name);
        return !program.hasSource() || matches(program);
    });
}

bool mayStore(const std::string& source) {
    const auto has = [&](const char* word) { return source.find(word) != std::string::npos; };
    static const std::regex block(R"((readonly\s[\w\s]*)?\bbuffer\s+\w+\s*\{)");
    return has("imageStore") || has("imageAtomic") || has("atomic") ||
           (has("buffer") && std::any_of(std::sregex_iterator(source.begin(), source.end(), block),
                                         std::sregex_iterator(), [](const std::smatch& match) {
                                             return !match[1].matched;
                                         }));
}

} // namespace

bool mayUse(Replayer& replayer, std::string_view word) {
    return anyProgram(replayer, [&](const LinkedProgram& program) {
        return std::ranges::any_of(program.shaders, [&](const LinkedShader& shader) {
            return shader.source.find(word) != std::string::npos;
        });
    });
}

bool mayDiscard(Replayer& replayer) {
    return (replayer.device().features().legacy() && glIsEnabled(GL_FRAGMENT_PROGRAM_ARB)) ||
           mayUse(replayer, "discard");
}

bool mayWriteStorage(Replayer& replayer, bool inFragmentStage) {
    return anyProgram(replayer, [&](LinkedProgram& program) {
        std::optional<bool>& known = program.stores.at(inFragmentStage ? 1 : 0);
        if (!known)
            known = std::ranges::any_of(program.shaders, [&](const LinkedShader& shader) {
                return (shader.type == GL_FRAGMENT_SHADER) == inFragmentStage &&
                       mayStore(shader.source);
            });
        return *known;
    });
}

ProgramVariant whiteFragments(Replayer& replayer) {
    return {GL_FRAGMENT_SHADER, simpleFragmentShader(replayer, "result = vec4(1);")};
}

bool keepAllFragments(Replayer& replayer, std::optional<ScopedVariant>& variant) try {
    if (mayDiscard(replayer) || mayWriteStorage(replayer, true))
        variant.emplace(replayer, whiteFragments(replayer));
    return true;
} catch (const NoVariant&) {
    return false;
}

// llvmpipe compiles a program again for each new state, which takes as long as a hundred draws with
// a copy of its uniforms.
bool useFamilysProgram(Replayer& replayer, std::optional<ScopedVariant>& variant) try {
    constexpr std::size_t leastMembers = 4;
    constexpr std::uint32_t mostUses = 100;
    Programs& programs = replayer.executor().programs();
    LinkedProgram& program = programs.linked(getInteger(GL_CURRENT_PROGRAM));
    if (program.family == 0 || programs.familyOf(program).members.size() < leastMembers ||
        !getString(GL_RENDERER).starts_with("llvmpipe") || ++program.sharedUses > mostUses)
        return false;
    ProgramVariant white = whiteFragments(replayer);
    white.shared = true;
    variant.emplace(replayer, white);
    return true;
} catch (const NoVariant&) {
    return false;
}

DrawProbe::DrawProbe(Replayer& replayer, std::uint32_t draw, Changing changing)
    : m_replayer(replayer), m_draw(draw),
      m_usable((replayer.seekBefore(draw),
                !replayer.inList() && replayer.executor().conditionPasses())) {
    if (!m_usable)
        return;
    const Features& features = replayer.device().features();
    m_settings = changing == Changing::Anything
                     ? readContextSettings(features, {StateGroup::Rasterizer, StateGroup::Output})
                     : readSwitchesAndMasks(features);
    m_drawFramebuffer = getInteger(GL_DRAW_FRAMEBUFFER_BINDING);
    m_readFramebuffer = getInteger(GL_READ_FRAMEBUFFER_BINDING);
    m_twoSidedStencil = features.legacy() && glIsEnabled(GL_STENCIL_TEST_TWO_SIDE_EXT);
    m_pausedFeedback = getInteger(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 &&
                       getInteger(GL_TRANSFORM_FEEDBACK_PAUSED) == 0;
    if (m_pausedFeedback)
        glPauseTransformFeedback();
    m_verticesStore = mayWriteStorage(replayer, false);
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
    const Command& command = m_replayer.file().callOf(m_draw).command();
    m_leavesTraces = m_leavesTraces || m_verticesStore || mayWriteStorage(m_replayer, true);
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

std::vector<GLenum> switchesOf(player::Test test) {
    switch (test) {
    case player::Test::Culling:
        return {GL_CULL_FACE};
    case player::Test::Scissor:
        return {GL_SCISSOR_TEST};
    case player::Test::Stipple:
        return {GL_POLYGON_STIPPLE};
    case player::Test::Alpha:
        return {GL_ALPHA_TEST};
    case player::Test::Coverage:
        return {GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK,
                GL_DEPTH_BOUNDS_TEST_EXT};
    case player::Test::Stencil:
        return {GL_STENCIL_TEST};
    case player::Test::Depth:
        return {GL_DEPTH_TEST};
    default:
        return {};
    }
}

void switchOff(const Features& features, player::TestSet tests) {
    for (int test = 0; test <= int(player::Test::Depth); ++test)
        if (tests.has(player::Test(test)))
            for (const GLenum one : switchesOf(player::Test(test)))
                glDisable(one);
    if (features.legacy() && tests.has(player::Test::Stencil))
        glDisable(GL_STENCIL_TEST_TWO_SIDE_EXT);
    clearErrors();
}

void scissorTo(player::Point at) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(at.x, at.y, 1, 1);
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
