#include "wrappers/d3d/backend/backend.h"

#include "player/player_loop.h"
#include "wrappers/d3d/backend/debug/advice.h"
#include "wrappers/d3d/backend/debug/experiments.h"
#include "wrappers/d3d/backend/profile/measuring.h"
#include "wrappers/d3d/backend/view.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/contents/runs.h"
#include "wrappers/d3d/replay/devices.h"
#include "wrappers/d3d/state/digests.h"

namespace stillframe::d3d {
namespace {

std::optional<protocol::Image> windowPicture(Replayer& replayer, std::size_t frame) {
    const RenderTarget target = replayer.presentedTarget(frame);
    player::reportActivity("reading the picture");
    return target.resource ? std::optional(pictureOf(target)) : std::nullopt;
}

// Returns what puts its pixels back.
Work scrambleWindow(Replayer& replayer) {
    const RenderTarget target = replayer.presentedTarget(0);
    const std::shared_ptr<Resource> window = openResource(target.resource);
    const std::optional<Bytes> before =
        window ? window->contents(target.subresource) : std::nullopt;
    if (!before)
        return [] {};
    Bytes scrambled = *before;
    for (std::uint8_t& byte : scrambled)
        byte ^= 0x15;
    window->replace(target.subresource, scrambled);
    return [=, bytes = *before] { window->replace(target.subresource, bytes); };
}

std::vector<player::WrittenCheck> checkWritten(Replayer& replayer, std::size_t which) {
    const player::Frame& span = replayer.file().draws.frames[which];
    const std::vector<Call>& frame = replayer.file().frame;
    std::map<Ref, bool> differs;
    for (std::size_t at = span.begin; at < span.end; ++at) {
        if (frame[at].id() != Id::Stillframe_Digest)
            continue;
        const auto word = [&](std::size_t index) {
            return std::uint32_t(frame[at].arguments[index]);
        };
        replayer.seek(at);
        if (const auto digest = digestOf(replayer.targetAt({word(1), word(2), word(3), word(4)})))
            differs[word(1)] |= *digest != word(5);
    }
    std::vector<player::WrittenCheck> checks;
    checks.reserve(differs.size());
    // The count of pixels speaks for the picture.
    for (const auto& [ref, differed] : differs)
        checks.push_back(
            {refText(ref), !differed || ref == replayer.file().pictureSources[which].resource});
    return checks;
}

bool writesPastLock(const std::vector<Call>& frame) {
    std::map<Word, Word> ends; // of the range that each buffer was last locked for
    bool found = false;
    for (const Call& call : frame) {
        const std::vector<Word>& words = call.arguments;
        if (call.id() == Id::IDirect3DVertexBuffer9_Lock ||
            call.id() == Id::IDirect3DIndexBuffer9_Lock)
            ends[words[0]] = words[2] != 0 ? words[1] + words[2] : UINT32_MAX;
        if (call.id() != Id::Stillframe_Write || !ends.contains(words[1]) ||
            WriteMode(words[3]) == WriteMode::Discard)
            continue;
        forEachRun(call.items<const std::uint8_t>(6), words[5] - words[4],
                   [&](std::uint32_t offset, ByteView run) {
                       found |= words[4] + offset + run.size() > ends[words[1]];
                   });
    }
    return found;
}

std::vector<std::string> doubtsAbout(const CaptureFile& file) {
    std::vector<std::string> doubts;
    if (std::ranges::any_of(file.objects, [](const Call& call) {
            const std::size_t pool = call.method->find("Pool") + call.method->find("pool");
            return pool != 0 && call.method->has(Trait::MakesTexture) &&
                   call.arguments[pool] == D3DPOOL_MANAGED;
        }))
        doubts.emplace_back(
            "A managed texture that is compressed, or is drawn within an occlusion query, is "
            "replayed as the program wrote it. The runtime may not have uploaded all of that.");
    if (writesPastLock(file.frame))
        doubts.emplace_back("The program writes past the range of a buffer that it has locked. The "
                            "replay has all of that, but DXVK uploads only the range.");
    if (file.info.addressBits == 32)
        doubts.emplace_back("The program used the driver's 32-bit build, and the replay "
                            "uses the 64-bit one. The two may round differently.");
    return doubts;
}

} // namespace

std::string ReplayBackend::renderer() {
    return openGlRenderer().empty() ? driver() : openGlRenderer();
}

std::string ReplayBackend::nameOf(player::ResourceId resource) const {
    return refText(refOf(resource));
}

void ReplayBackend::setExperiments(const std::vector<protocol::Experiment>& experiments) {
    d3d::setExperiments(m_replayer, experiments);
}

void ReplayBackend::checkShader(const protocol::Experiment& experiment) {
    d3d::checkShader(m_replayer, experiment);
}

player::ReplayReport ReplayBackend::replayFrame(const player::ReplayPlan& plan) {
    if (plan.afresh) {
        m_replayer.invalidate();
        m_replayer.seek(0);
    }
    const Work unscramble = plan.scramblesStart ? scrambleWindow(m_replayer) : Work();
    player::ReplayReport report{.doubts = doubtsAbout(m_replayer.file())};
    if (plan.readsStart)
        report.start = windowPicture(m_replayer, 0);
    if (plan.checksWritten)
        report.written = checkWritten(m_replayer, plan.frame);
    report.picture = finalPicture(plan.frame);
    std::ranges::copy(m_replayer.executor().warnings(), std::back_inserter(report.warnings));
    if (unscramble) {
        unscramble();
        m_replayer.invalidate();
    }
    return report;
}

protocol::Image ReplayBackend::pictureAfter(player::DrawId draw) {
    m_replayer.seekAfter(draw);
    const RenderTargets targets = m_replayer.targetsOf(draw);
    const RenderTarget target =
        draw == 0 && !targets.shown().resource ? m_replayer.presentedTarget(0) : targets.shown();
    const std::optional<player::Subresource> image = imageOf(m_replayer.objects(), target);
    if (!image)
        throw player::BadRequest(
            concat("draw ", player::numberOf(draw),
                   " has no picture: no image is bound as a target. Choose another draw."));
    const Shape& shape = *imageShapeOf(m_replayer.objects(), target);
    const protocol::ImageAspect aspect = levelsOf(shape).levels[0].aspects[0];
    auto samples =
        ImageReader(m_replayer.objects()).read(*image, aspect, player::Reading::Resolved).samples;
    if (samples.empty())
        throw player::BadRequest(concat(
            "draw ", player::numberOf(draw), " has no picture: Direct3D gives no way to read this ",
            shape.kind, " of ", shape.format->name, ". Choose another draw."));
    return std::move(samples[0]);
}

std::optional<protocol::Image> ReplayBackend::finalPicture(std::size_t frame) {
    m_replayer.seek(draws().frames[frame].end);
    return windowPicture(m_replayer, frame);
}

std::optional<player::Target> ReplayBackend::window(std::size_t frame) {
    const RenderTarget presented = m_replayer.presentedTarget(frame);
    if (imageShapeOf(m_replayer.objects(), presented) == nullptr)
        return std::nullopt;
    return describeTarget(m_replayer.objects(), {{presented}}, {});
}

std::vector<player::Result> ReplayBackend::visit(std::span<const player::Moment> moments,
                                                 const Visitor& visitor) {
    VariantRuns runs(m_replayer);
    for (const player::Moment& moment : moments) {
        ReplayView view(m_replayer, moment, runs);
        visitor(moment, view);
    }
    return runs.finish();
}

std::unique_ptr<player::AdviceRules> ReplayBackend::adviceRules(player::Findings& /*out*/) {
    return makeAdviceRules(m_replayer);
}

std::vector<protocol::DrawBindings> ReplayBackend::drawBindings() {
    return listBindings(m_replayer);
}

std::vector<protocol::Counter> ReplayBackend::counters() {
    return listCounters(m_replayer);
}

std::vector<player::CounterColumn>
ReplayBackend::count(player::DrawId first, player::DrawId last,
                     const std::vector<std::uint32_t>& counters) {
    return countDraws(m_replayer, first, last, counters);
}

void ReplayBackend::testTimer(const std::function<void(const player::TimerTest&)>& use) {
    if (const player::TimerTest test = makeTimerTest(m_replayer))
        use(test);
}

player::TimedFrame& ReplayBackend::timedFrame() {
    return m_timed ? *m_timed : m_timed.emplace(m_replayer);
}

} // namespace stillframe::d3d
