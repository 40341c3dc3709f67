#include "wrappers/gl/backend/profile/bounds.h"

#include "player/player_loop.h"
#include "wrappers/gl/backend/inspect/draw_kind.h"
#include "wrappers/gl/backend/profile/tiny_textures.h"
#include "wrappers/gl/replay/program_variant.h"
#include "wrappers/gl/state/context_state.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using protocol::Trial;

// One counts samples. A driver may compile anew once that query is off, so one more warms up.
constexpr std::uint32_t untimedRounds = 2;

// Its message says why a trial cannot be made.
class NoTrial : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Sets a change up and runs the draw. False if the change was gone afterwards.
using Change = std::function<bool(const std::function<void()>& runDraw)>;

std::array<GLint, 4> getBox(GLenum pname) {
    std::array<GLint, 4> box{};
    glGetIntegerv(pname, box.data());
    return box;
}

bool withOnePixel(const std::function<void()>& runDraw) {
    const auto [x, y, width, height] =
        getBox(glIsEnabled(GL_SCISSOR_TEST) ? GL_SCISSOR_BOX : GL_VIEWPORT);
    const std::array box{x + width / 2, y + height / 2, std::min(width, 1), std::min(height, 1)};
    glEnable(GL_SCISSOR_TEST);
    glScissor(box[0], box[1], box[2], box[3]);
    runDraw();
    return glIsEnabled(GL_SCISSOR_TEST) && getBox(GL_SCISSOR_BOX) == box;
}

bool withTrivialShader(Replayer& replayer, const std::function<void()>& runDraw) try {
    const Features& features = replayer.device().features();
    if (!features.since(20, 20))
        throw NoTrial("The context has no shaders.");
    if (getInteger(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0)
        throw NoTrial("The program cannot be changed while transform feedback runs.");
    const ScopedVariant variant(
        replayer, {GL_FRAGMENT_SHADER, simpleFragmentShader(replayer, "result = vec4(1.0);")});
    runDraw();
    return programOfStage(features, GL_FRAGMENT_SHADER) == variant.program();
} catch (const NoVariant& refusal) {
    throw NoTrial(std::string("No trivial shader can be linked: ") + refusal.what());
}

class Bench {
public:
    Bench(Replayer& replayer, const TimerVerdict& timer, std::uint32_t draw)
        : m_replayer(replayer), m_timer(timer), m_draw(draw) {}

    void run(Trial& trial, const Change& change, std::uint32_t round) try {
        // From the frame's start: run in place, a draw would meet its own depths.
        m_replayer.invalidate();
        m_replayer.seekBefore(m_draw);
        const ScopeExit invalidate([&] { m_replayer.invalidate(); });
        const bool held = change([&] {
            if (round == 0)
                trial.samplesPassed = countSamples();
            else if (const double taken = time(); round >= untimedRounds)
                trial.times.runs.push_back(taken);
        });
        if (!held)
            throw NoTrial("A display list or an experiment sets that state during the draw.");
    } catch (const NoTrial& reason) {
        trial = {{}, reason.what()};
    }

private:
    const Features& features() const { return m_replayer.device().features(); }

    void draw() { m_replayer.seekAfter(m_draw); }

    std::optional<std::uint64_t> drawInQuery(GLenum target) {
        GLuint name = 0;
        glGenQueries(1, &name);
        const ScopeExit remove([&] { glDeleteQueries(1, &name); });
        glBeginQuery(target, name);
        draw();
        glEndQuery(target);
        refuseOnError();
        return readQuery(features(), name);
    }

    void refuseOnError() {
        if (const GLenum error = glGetError(); error != GL_NO_ERROR)
            throw NoTrial(fmt::format("The draw raises {}.", enumName(error)));
    }

    std::optional<std::uint64_t> countSamples() {
        clearErrors();
        const DrawKind kind = kindOf(callOf(m_replayer.file(), m_draw));
        if (features().since(15, never) && (kind == DrawKind::Geometry || kind == DrawKind::Pixels))
            return drawInQuery(GL_SAMPLES_PASSED);
        draw();
        refuseOnError();
        return std::nullopt;
    }

    double time() {
        if (!m_timer.sound)
            return wallMilliseconds([&] { draw(); });
        glFinish();
        timerWasDisturbed(features());
        clearErrors();
        const std::optional<std::uint64_t> nanoseconds = drawInQuery(GL_TIME_ELAPSED);
        if (!nanoseconds || timerWasDisturbed(features()))
            throw NoTrial("The driver's timer gave no valid time. Ask again.");
        return double(*nanoseconds) / 1e6;
    }

    Replayer& m_replayer;
    const TimerVerdict& m_timer;
    std::uint32_t m_draw;
};

void ruleOutNeedless(protocol::Bounds& bounds, Call call, bool anyTextures) {
    const DrawKind kind = kindOf(call);
    bounds.hasGeometry = kind == DrawKind::Geometry;
    if (!anyTextures)
        bounds.tinyTextures.whyNot = "No texture is bound.";
    if (clearsOrCopies(kind))
        bounds.tinyTextures.whyNot = bounds.trivialShader.whyNot =
            "A clear or a copy runs no shader.";
    if (kind == DrawKind::Dispatch)
        bounds.onePixel.whyNot = bounds.trivialShader.whyNot = "A dispatch makes no fragments.";
    if (kind == DrawKind::ClearTexture)
        bounds.onePixel.whyNot = "The scissor does not apply to this call.";
}

} // namespace

protocol::Bounds measureBounds(Replayer& replayer, const TimerVerdict& timer,
                               const protocol::GetBounds& request) {
    if (request.draw == 0)
        throw player::BadRequest("draws count from 1.");
    // A call's first replay notes what it changes, which must be the program's own objects.
    replayer.seekAfter(request.draw);
    replayer.seekBefore(request.draw);
    if (replayer.inList())
        throw player::BadRequest(fmt::format(
            "draw {} is compiled into a display list as it runs, which would take in the trials' "
            "calls too. Choose a draw that calls the list.",
            request.draw));
    const TinyTextures textures(replayer.device().features());
    protocol::Bounds bounds{.timingMethod = timer.method(), .timingReason = timer.reason};
    ruleOutNeedless(bounds, callOf(replayer.file(), request.draw), !textures.empty());

    const std::pair<Trial&, Change> trials[] = {
        {bounds.unchanged,
         [](const auto& runDraw) {
             runDraw();
             return true;
         }},
        {bounds.tinyTextures,
         [&](const auto& runDraw) {
             textures.bind();
             runDraw();
             return textures.stillBound();
         }},
        {bounds.trivialShader,
         [&](const auto& runDraw) { return withTrivialShader(replayer, runDraw); }},
        {bounds.onePixel, withOnePixel}};
    Bench bench(replayer, timer, request.draw);
    // They take turns, so that a slow spell of the machine falls on all alike.
    for (std::uint32_t round = 0; round < untimedRounds + request.repeats; ++round) {
        player::reportProgress("Timing the trials", round, untimedRounds + request.repeats);
        for (const auto& [trial, change] : trials)
            if (trial.whyNot.empty())
                bench.run(trial, change, round);
    }
    for (const auto& [trial, change] : trials)
        std::ranges::sort(trial.times.runs);
    return bounds;
}

} // namespace stillframe::gl
