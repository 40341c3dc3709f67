#include "tests/player/fake_backend.h"

#include "player/profile/portable_counters.h"

namespace stillframe::player {
namespace {

using protocol::PixelValue;
using Wanted = Variant::Wanted;

const Target windowTarget{
    .image = {FakeBackend::windowId}, .size = fakeSize, .hasColor = true, .depthBits = 24};

Result runVariant(const FakeDraw& draw, const Variant& variant, FakeWindow window) {
    if (variant.wireframe || variant.tinyTextures)
        return {"It cannot."};
    Result result{.samples = 0, .milliseconds = draw.milliseconds / (variant.pixel ? 4 : 1)};
    result.marks.resize(fakeSize.area());
    result.values.resize(fakeSize.area() * 4);
    FakeWindow::forEachFragment(draw, variant, [&](const Rectangle& one, Point at) {
        if (result.fragments++ == variant.fragment.number)
            result.fragment = variant.shader == Variant::Shader::Identifying
                                  ? protocol::Fragment{protocol::Fate::Passed,
                                                       &one - draw.rectangles.data(),
                                                       one.frontFacing,
                                                       {{}, one.depth}}
                                  : protocol::Fragment{.output = {one.color, one.depth}};
        if (!variant.without.has(Test::Depth) && !window.passes(draw, one, at))
            return;
        const std::size_t pixel = at.y * fakeSize.width + at.x;
        if (variant.wanted != Wanted::MayBeNotFinite || !std::isfinite(one.color[0]))
            result.samples = result.samples.value_or(0) + 1;
        ++result.marks[pixel];
        std::ranges::copy(one.color, &result.values[pixel * 4]);
    });
    return result;
}

class FakeView : public View {
public:
    FakeView(FakeBackend& backend, const Moment& moment, std::vector<Result>& results)
        : m_backend(backend), m_window(backend.windowAt(moment.position)), m_results(results),
          m_draw(moment.draw == 0 ? FakeDraw() : backend.scene.at(moment.draw - 1)) {}

    std::size_t ask(const Variant& variant) override {
        m_results.push_back(runVariant(m_draw, variant, m_window));
        return m_results.size() - 1;
    }

    std::vector<ResourceId> resources(ResourceKind kind, bool /*all*/) override {
        return std::vector(kind == ResourceKind::Image ? 1 : 0, FakeBackend::windowId);
    }
    ResourceKind kindOf(ResourceId /*resource*/) override { return ResourceKind::Image; }
    protocol::Resource describe(ResourceId resource) override {
        return {m_backend.nameOf(resource)};
    }
    ImageShape shapeOf(ResourceId /*image*/) override {
        return {{{0, fakeSize, 1, "RGBA8", {0}, {ImageAspect::Color}}}};
    }
    ImageContents read(const Subresource& /*image*/, ImageAspect /*aspect*/,
                       Reading /*how*/) override {
        return {{m_window.picture(m_backend.rowsFromBottom())}};
    }
    bool read(ResourceId /*buffer*/, std::uint64_t /*offset*/,
              std::span<std::uint8_t> /*into*/) override {
        return false;
    }
    void write(const Subresource& /*image*/, ImageAspect /*aspect*/,
               const ImageContents& /*from*/) override {}
    void write(ResourceId /*buffer*/, std::uint64_t /*offset*/, base::ByteView /*from*/) override {}
    PixelValue pixel(const Subresource& /*image*/, Point at) override { return m_window[at]; }
    std::optional<Destination> destination() override { return {}; }

    std::vector<NamedImage> namedImages() override { return {{"color0", windowTarget.image}}; }
    Attachments attachments() override { return {{{0, windowTarget.image}}}; }
    Target target(const TargetChoice& /*choice*/) override { return windowTarget; }
    PixelValue pixel(const TargetChoice& /*choice*/, Point at) override { return m_window[at]; }

    Standing standing() override { return Standing::Runs; }
    protocol::Pipeline pipeline() override {
        return {0,
                {{.properties = {{.name = "culls", .value = m_draw.culls ? "yes" : "no"},
                                 {.name = "adds", .value = m_draw.adds ? "yes" : "no"}}}}};
    }
    std::vector<Binding> uses() override {
        return {{protocol::StageId::OM, "color0", FakeBackend::windowId, m_draw.adds, true}};
    }
    std::vector<ResourceId> storedImages() override { return {}; }
    bool writesDepthOrStencil() override { return m_draw.testsDepth; }
    Fill fill(const TargetChoice& /*choice*/) override { return {{Box()}}; }
    FragmentRules fragmentRules(const TargetChoice& /*choice*/) override {
        FragmentRules rules{.tests = {m_draw.testsDepth, true},
                            .culls = m_draw.culls,
                            .scissors = {m_draw.scissor},
                            .numbersPrimitives = true,
                            .shaderDecides = true};
        rules.blending = {
            .bits = {8, 8, 8, 8}, .written = {true, true, true, true}, .enabled = m_draw.adds};
        rules.blending.rules.fill({.destination = {}});
        return rules;
    }
    Rasterizing rasterizing() override {
        Rasterizing state{{{Test::Scissor}}, Box::of(fakeSize), m_draw.scissor};
        if (m_draw.culls)
            state.tests.push_back({Test::Culling, "back"});
        if (m_draw.testsDepth)
            state.tests.push_back({Test::Depth, "less"});
        return state;
    }
    void vertexInput(MeshBuilder& into) override {
        into.declare({0, {"position", 4}});
        into.begin(Topology::Quads, "quads");
        for (const Rectangle& one : m_draw.rectangles) {
            const auto [first, end] = one.box;
            // Through the centres of the pixels at its corners.
            const auto clip = [](int pixel) { return (pixel + 0.5) / 2 - 1; };
            const double up = m_backend.rowsFromBottom() ? 1 : -1;
            for (const Point at : {first, Point{end.x - 1, first.y}, Point{end.x - 1, end.y - 1},
                                   Point{first.x, end.y - 1}}) {
                into.set(0, base::Vector4{clip(at.x), clip(at.y) * up, one.depth, 1});
                into.addVertex(0, into.rows());
            }
        }
        into.endPrimitive();
    }
    OutputMesh vertexOutput(bool /*onlyPositions*/) override {
        MeshBuilder builder;
        vertexInput(builder);
        return {builder.finish()};
    }
    bool accepts(const protocol::Experiment& change) override {
        return change.name == "cullMode" && m_draw.culls;
    }

private:
    FakeBackend& m_backend;
    FakeWindow m_window;
    std::vector<Result>& m_results;
    FakeDraw m_draw;
};

class FakeRules : public AdviceRules {
public:
    explicit FakeRules(const FakeBackend& backend) : m_backend(backend) {}

    Examination examine(View& view, DrawId draw) override {
        if (m_backend.scene[draw - 1].rectangles.empty())
            return {};
        Examination facts = m_backend.facts;
        facts.outcome = Examination::Outcome::Judged;
        facts.bindings = view.uses();
        facts.shadedOutputs = {0};
        return facts;
    }

private:
    const FakeBackend& m_backend;
};

} // namespace

FakeBackend::FakeBackend(std::vector<FakeDraw> draws, bool fromBottom)
    : scene(std::move(draws)), m_fromBottom(fromBottom), m_draws{{Draw()}, scene.size()} {
    for (std::size_t at = 0; at < scene.size(); ++at)
        m_draws.all.push_back({at, at + 1, 1,
                               scene[at].rectangles.empty() ? DrawKind::Clear : DrawKind::Geometry,
                               "draw"});
    cutIntoFrames({{.number = 1, .draws = scene.size()}});
}

void FakeBackend::cutIntoFrames(const std::vector<protocol::FrameRecord>& records) {
    std::vector<std::size_t> ends;
    shown.clear();
    for (const protocol::FrameRecord& record : records) {
        ends.push_back((ends.empty() ? 0 : ends.back()) + record.draws.value_or(0));
        shown.push_back(windowAt(ends.back()).picture(m_fromBottom));
    }
    m_draws.cutIntoFrames(records, ends);
}

FakeWindow FakeBackend::windowAt(std::size_t position) const {
    FakeWindow window;
    for (const FakeDraw& draw : std::span(scene).first(position))
        window.run(draw);
    return window;
}

std::string FakeBackend::nameOf(ResourceId resource) const {
    return "window:" + std::to_string(resource.number);
}

ReplayReport FakeBackend::replayFrame(const ReplayPlan& plan) {
    FakeWindow window;
    if (plan.scramblesStart)
        window.pixels[0].color[0] = 1;
    ReplayReport report;
    if (plan.readsStart)
        report.start = window.picture(m_fromBottom);
    for (const FakeDraw& draw : std::span(scene).first(m_draws.frames[plan.frame].end))
        window.run(draw);
    report.picture = window.picture(m_fromBottom);
    onReplay(report);
    return report;
}

protocol::Image FakeBackend::pictureAfter(DrawId draw) {
    return windowAt(m_draws[draw].end).picture(m_fromBottom);
}

std::optional<Target> FakeBackend::window(std::size_t /*frame*/) {
    return windowTarget;
}

std::vector<Result> FakeBackend::visit(std::span<const Moment> moments, const Visitor& visitor) {
    ++visits;
    if (!std::ranges::is_sorted(moments, {}, &Moment::position))
        throw std::logic_error("the moments are not in the frame's order");
    std::vector<Result> results;
    for (const Moment& moment : moments) {
        FakeView view(*this, moment, results);
        visitor(moment, view);
    }
    return results;
}

std::unique_ptr<AdviceRules> FakeBackend::adviceRules(Findings& /*out*/) {
    return std::make_unique<FakeRules>(*this);
}

std::vector<protocol::Counter> FakeBackend::counters() {
    return {portableCounter(Portable::GpuTime),
            portableCounter(Portable::SamplesPassed),
            {.name = "L2 hits (%)", .pass = 1, .vendor = true},
            {.name = "l2/hits", .pass = 1, .vendor = true}};
}

// A draw's time, and else ten times the counter's position, plus the draw's number.
std::vector<CounterColumn> FakeBackend::count(DrawId first, DrawId last,
                                              const std::vector<std::uint32_t>& counters) {
    std::vector<CounterColumn> columns(counters.size() <= mostCountersAtOnce ? counters.size() : 0);
    for (std::size_t at = 0; at < columns.size(); ++at)
        for (DrawId draw = first; draw <= last; ++draw)
            columns[at].emplace_back(counters[at] == 0 ? scene[draw - 1].milliseconds
                                                       : counters[at] * 10 + draw);
    return columns;
}

void FakeBackend::testTimer(const std::function<void(const TimerTest&)>& use) {
    if (timer)
        use(timer);
}

std::vector<FrameStep> FakeBackend::listSteps() {
    std::vector<FrameStep> steps;
    for (std::size_t at = 0; at < scene.size(); ++at)
        steps.push_back(
            {.role = FrameStep::Role::Draw, .name = "draw", .begin = at, .end = at + 1});
    return steps;
}

} // namespace stillframe::player
