#include "wrappers/gl/backend/backend.h"

#include "wrappers/gl/advice/advice.h"
#include "wrappers/gl/backend/debug/call_notes.h"
#include "wrappers/gl/backend/debug/experiment_check.h"
#include "wrappers/gl/backend/inspect/missing.h"
#include "wrappers/gl/backend/inspect/whole_replay.h"
#include "wrappers/gl/backend/profile/draw_bindings.h"
#include "wrappers/gl/backend/profile/queries.h"
#include "wrappers/gl/backend/view.h"

namespace stillframe::gl {

Replayer& Backend::checkedReplayer() {
    m_replayer.checkOnce();
    return m_replayer;
}

PipelineReader& Backend::pipelines() {
    return m_pipelines ? *m_pipelines : m_pipelines.emplace(m_replayer);
}

Counters& Backend::knownCounters() {
    return m_counters ? *m_counters : m_counters.emplace(m_replayer);
}

std::string Backend::nameOf(player::ResourceId resource) const {
    return resourceId(m_recording.file(), keyOf(resource));
}

std::vector<player::MissingRead> Backend::missingReads() {
    std::vector<player::MissingRead> all;
    for (const auto& [draw, key] : findMissingUses(m_replayer).reads)
        all.push_back({draw, nameOf(idOf(key)), whyLeftOut(m_replayer, key)});
    return all;
}

void Backend::setExperiments(const std::vector<protocol::Experiment>& experiments) {
    m_fragments.forget();
    gl::setExperiments(checkedReplayer(), experiments);
}

void Backend::checkShader(const protocol::Experiment& experiment) {
    gl::checkShader(checkedReplayer(), experiment);
}

void Backend::invalidate() {
    m_fragments.forget();
    m_replayer.invalidate();
}

player::ReplayReport Backend::replayFrame(const player::ReplayPlan& plan) {
    return replayWhole(m_replayer, plan);
}

protocol::Image Backend::pictureAfter(player::DrawId draw) {
    return gl::pictureAfter(m_replayer, draw);
}

std::optional<protocol::Image> Backend::finalPicture(std::size_t frame) {
    return gl::finalPicture(m_replayer, frame);
}

std::optional<player::Target> Backend::window(std::size_t frame) {
    if (const std::uint32_t surface = m_recording.file().ending(frame).picture.surface)
        return describeWindow(m_replayer.device().surface(surface)).plain();
    return std::nullopt;
}

std::vector<player::Result> Backend::visit(std::span<const player::Moment> moments,
                                           const Visitor& visitor) {
    VariantBatch batch(m_replayer, m_fragments);
    for (const player::Moment& moment : moments) {
        View view(*this, batch, moment);
        visitor(moment, view);
    }
    return batch.finish();
}

std::unique_ptr<player::AdviceRules> Backend::adviceRules(player::Findings& out) {
    return makeAdviceRules(out, checkedReplayer());
}

std::vector<protocol::CallNote> Backend::messages() {
    return listMessages(checkedReplayer());
}

std::vector<protocol::DrawBindings> Backend::drawBindings() {
    return listBindings(m_replayer);
}

std::vector<protocol::Counter> Backend::counters() {
    return knownCounters().all();
}

std::vector<player::CounterColumn> Backend::count(player::DrawId first, player::DrawId last,
                                                  const std::vector<std::uint32_t>& counters) {
    return knownCounters().count(first, last, counters);
}

void Backend::testTimer(const std::function<void(const player::TimerTest&)>& use) {
    gl::testTimer(m_replayer.device(), use);
}

} // namespace stillframe::gl
