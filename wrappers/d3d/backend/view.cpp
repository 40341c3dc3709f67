// The draw's side of a view.
#include "wrappers/d3d/backend/view.h"

#include "wrappers/d3d/backend/debug/experiments.h"
#include "wrappers/d3d/backend/inspect/areas.h"
#include "wrappers/d3d/backend/inspect/fixed_state.h"
#include "wrappers/d3d/backend/inspect/pipeline.h"
#include "wrappers/d3d/backend/mesh/mesh.h"
#include "wrappers/d3d/system/text.h"

namespace stillframe::d3d {

ReplayView::ReplayView(Replayer& replayer, const player::Moment& moment, VariantRuns& runs)
    : m_replayer(replayer), m_objects(replayer.objects()), m_moment(moment), m_draw(moment.draw),
      m_runs(runs), m_images(m_objects) {
    replay();
}

Replayer& ReplayView::replay() {
    if (m_moment.position == m_replayer.file().draws[m_draw].begin)
        m_replayer.seekBefore(m_draw);
    else
        m_replayer.seek(m_moment.position);
    return m_replayer;
}

ImageReader& ReplayView::images() {
    replay();
    return m_images;
}

std::size_t ReplayView::ask(const player::Variant& variant) {
    m_images.forget();
    return m_runs.run(variant);
}

std::vector<player::NamedImage> ReplayView::namedImages() {
    using enum protocol::ImageAspect;
    const player::Attachments all = attachments();
    std::vector<player::NamedImage> named;
    named.reserve(all.colors.size() + 2);
    for (const player::Attachment& color : all.colors)
        named.push_back({concat("color", color.output), color.image});
    if (all.depth)
        named.push_back({"depth", all.depth->image, Depth});
    if (all.depth && target({.depthOnly = true}).stencilBits != 0)
        named.push_back({"stencil", all.depth->image, Stencil});
    return named;
}

player::Attachments ReplayView::attachments() {
    return attachmentsOf(m_objects, replay().targetsOf(m_draw));
}

player::Target ReplayView::target(const player::TargetChoice& choice) {
    return describeTarget(m_objects, replay().targetsOf(m_draw), choice);
}

protocol::PixelValue ReplayView::pixel(const player::TargetChoice& choice, player::Point at) {
    const RenderTargets targets = replay().targetsOf(m_draw);
    protocol::PixelValue value;
    for (const RenderTarget* one :
         std::set{&chosenTarget(m_objects, targets, choice), &targets.depth}) {
        if (std::optional<player::Subresource> image = imageOf(m_objects, *one)) {
            image->layer += choice.layer.value_or(0);
            m_images.addPixel(value, *image, at);
        }
    }
    return value;
}

player::Standing ReplayView::standing() {
    return m_replayer.runs(m_draw) ? player::Standing::Runs : player::Standing::Skipped;
}

protocol::Pipeline ReplayView::pipeline() {
    return readPipeline(replay(), m_draw);
}

std::vector<Binding> ReplayView::uses() {
    std::vector<Binding> all = PipelineReading(replay(), m_draw, Detail::Bindings).bindings;
    std::erase_if(all, [](const Binding& one) { return !one.resource; });
    return all;
}

std::vector<player::ResourceId> ReplayView::storedImages() {
    std::vector<player::ResourceId> stored;
    for (const Binding& one : uses())
        if (one.writes && one.stage != StageId::OM && one.resource &&
            kindOf(*one.resource) == player::ResourceKind::Image)
            stored.push_back(*one.resource);
    return stored;
}

bool ReplayView::writesDepthOrStencil() {
    return std::ranges::any_of(uses(), [](const Binding& one) {
        return one.writes && one.role == Binding::Role::DepthOrStencil;
    });
}

player::Fill ReplayView::fill(const player::TargetChoice& /*choice*/) {
    return fillOf(replay(), m_draw);
}

player::FragmentRules ReplayView::fragmentRules(const player::TargetChoice& choice) {
    return fragmentRulesOf(replay(), m_draw, choice);
}

player::Rasterizing ReplayView::rasterizing() {
    return fixedStateOf(replay(), m_draw).rasterizing;
}

void ReplayView::vertexInput(player::MeshBuilder& into) {
    readInputMesh(vertexFetchOf(replay(), m_draw), into);
}

player::OutputMesh ReplayView::vertexOutput(bool onlyPositions) {
    return readOutputMesh(replay(), m_draw, onlyPositions);
}

bool ReplayView::accepts(const protocol::Experiment& change) {
    player::Undo undo;
    return changeDraw(replay(), m_draw, change, undo);
}

} // namespace stillframe::d3d
