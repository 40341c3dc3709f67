// What Vulkan adds to the advice.
#include "wrappers/vk/backend/inspect/bindings.h"
#include "wrappers/vk/backend/inspect/vertices.h"
#include "wrappers/vk/calls/formats.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using player::Examination;
using Severity = protocol::Finding::Severity;

void addArrays(View& view, Examination& facts) try {
    const DrawState& state = view.state();
    const std::vector<FetchedAttribute> attributes = attributesOf(view);
    const auto sizeOf = [](const BufferRange& range) {
        return std::int64_t(range.offset + range.size);
    };
    std::map<std::uint32_t, player::ArrayUse> arrays;
    for (const SingleDraw& draw : singleDrawsOf(view)) {
        const std::int64_t size = indexBytesOf(state.indexType);
        if (draw.indexed && state.indices.buffer.number != 0 && draw.instances != 0)
            facts.indices.push_back({state.indices.buffer.name(), sizeOf(state.indices),
                                     fmt::format("{} bits", 8 * size), draw.count,
                                     std::int64_t(state.indices.offset) +
                                         (std::int64_t(draw.first) + draw.count) * size});
        player::VertexRun run{{draw.first, std::int64_t(draw.first) + draw.count - 1},
                              draw.count != 0 ? draw.instances : 0,
                              draw.firstInstance};
        if (draw.indexed && !attributes.empty())
            run = runOf(view, draw, SIZE_MAX);
        for (const FetchedAttribute& one : attributes) {
            const auto elements = one.elementsOf(run);
            if (!elements || one.range.buffer.number == 0)
                continue;
            const player::ArrayUse use{one.name,
                                       one.range.buffer.name(),
                                       sizeOf(one.range),
                                       std::int64_t(one.range.offset + one.offset),
                                       one.format.blockBytes,
                                       one.stride,
                                       elements->first,
                                       elements->second,
                                       one.instanceStep ? std::max(*one.instanceStep, 1U) : 0,
                                       0,
                                       one.format.value};
            player::ArrayUse& all = arrays.try_emplace(one.location, use).first->second;
            all.firstElement = std::min(all.firstElement, use.firstElement);
            all.lastElement = std::max(all.lastElement, use.lastElement);
        }
    }
    for (auto& [location, one] : arrays)
        facts.arrays.push_back(std::move(one));
    facts.zeroOutsideBuffers =
        view.backend().replayer().gpu().features.robustBufferAccess != VK_FALSE;
} catch (const player::NoMesh&) { // NOLINT(bugprone-empty-catch): it has no arrays
}

class Rules : public player::AdviceRules {
public:
    Rules(Backend& backend, player::Findings& out) : m_backend(backend), m_out(out) {}

    std::vector<std::string> statesBehind(const std::string& cause) const override {
        std::map<std::string, std::vector<std::string>> states{
            {"depth", {"depthTestEnable", "depthCompareOp"}},
            {"stencil", {"stencilTestEnable", "compareOp", "reference", "compareMask"}},
            {"scissor", {"scissors"}},
            {"culled", {"cullMode", "frontFace"}},
            {"masked", {"colorWriteMask", "depthWriteEnable"}}};
        return states[cause];
    }

    Examination examine(player::View& any, player::DrawId draw) override {
        auto& view = static_cast<View&>(any);
        const player::Standing standing = view.standing();
        if (standing == player::Standing::HeldBack)
            m_out.push_back({draw, Severity::Note, "wrote-nothing", "conditional",
                             "It writes nothing: conditional rendering holds it back."});
        if (standing != player::Standing::Runs)
            return {};
        Examination facts{.bindings = bindingsOf(view, false)};
        for (const player::Binding& one : facts.bindings)
            if (one.stage == StageId::OM && one.writes && one.resource)
                m_lastWriters[keyOf(*one.resource)] = draw;
        const DrawState& state = view.state();
        if (state.pass == nullptr || state.stages.empty())
            return facts;
        addArrays(view, facts);
        const Survey::DrawPlace& place = m_survey.places[draw];
        if (place.feedsBack || state.stores() ||
            (place.inQuery && std::ranges::none_of(facts.bindings, &player::Binding::writes)))
            return facts;
        facts.outcome = Examination::Outcome::Judged;
        for (const player::Attachment& one : view.attachments().colors)
            if (state.channelsWritten(one.output) != 0)
                facts.shadedOutputs.push_back(one.output);
        return facts;
    }

    // Validating makes each pipeline again. With few, even the first findings can afford that.
    void finish(bool quick) override {
        constexpr std::ptrdiff_t fewPipelines = 64;
        if (!quick)
            addUndefined();
        if (!quick || std::ranges::count_if(m_catalog.all(), [](const auto& one) {
                          return one.first.kind == VK_OBJECT_TYPE_PIPELINE;
                      }) <= fewPipelines)
            addComplaints();
        addUnread();
    }

private:
    using Suspects = std::span<const Survey::Undefined>;

    void addUndefined() {
        if (m_survey.undefined.empty() || m_survey.pictures.back().image.number == 0)
            return;
        m_picture = pictureWith({});
        if (m_picture == pictureWith({})) // or else a difference proves nothing
            findUndefined(m_survey.undefined);
    }

    void addComplaints() {
        const Validation& validation = m_backend.validation();
        if (!validation.whyNot.empty())
            m_out.push_back({0, Severity::Note, "not-examined", "no-validation",
                             "Barriers and Vulkan's rules are not checked: " + validation.whyNot});
        for (const Complaint& one : validation.complaints)
            m_out.push_back({m_survey.draws.leadUpTo(one.position),
                             one.isHazard ? Severity::Warning : Severity::Error,
                             one.isHazard ? "missing-barrier" : "api-error", one.rule, one.text,
                             one.subject});
    }

    void addUnread() {
        std::set<Key> kept;
        for (const Pass& pass : m_survey.passes)
            for (const Pass::Attachment& one : pass.attachments)
                if (one.stores)
                    kept.insert(imageKey(m_catalog.view(one.view).image));
        for (const ImagePlace& shown : m_survey.pictures)
            kept.erase(shown.image);
        for (const auto& [key, draw] : m_lastWriters)
            if (kept.contains(key) && !m_survey.resources.at(key).isRead)
                m_out.push_back(
                    {draw, Severity::Note, "unread-target", "",
                     fmt::format(
                         "{} is written and stored, but nothing in the capture reads it "
                         "afterwards. Unless a later frame "
                         "does, leave out its pass, or give it VK_ATTACHMENT_STORE_OP_DONT_CARE.",
                         m_catalog.titleOf(key)),
                     key.name()});
    }

    // Only where the pass covers it all, since the rest is kept.
    void scramble(Replayer& replayer, const Survey::Undefined& one) const try {
        const VkImageViewCreateInfo& view = m_catalog.view(one.view);
        const ImageForm form(m_catalog.image(imageKey(view.image)));
        const Pass& pass = m_survey.passes[m_survey.passAt.at(one.position)];
        const VkImageSubresourceRange range{one.aspects, view.subresourceRange.baseMipLevel, 1,
                                            view.subresourceRange.baseArrayLayer, 1};
        const VkExtent3D size = form.level(0, range.baseMipLevel).size;
        if (pass.area.extent.width < size.width || pass.area.extent.height < size.height ||
            form.size.depth != 1)
            return;
        const VkClearColorValue color{{0.83F, 0.17F, 0.61F, 0.37F}};
        const VkClearDepthStencilValue depth{0.37F, 0x55};
        VkImage image = replayer.objects().image(imageKey(view.image));
        if (const Functions& call = replayer.gpu().call; one.aspects == VK_IMAGE_ASPECT_COLOR_BIT)
            call.CmdClearColorImage(replayer.work().commands(), image, VK_IMAGE_LAYOUT_GENERAL,
                                    &color, 1, &range);
        else
            call.CmdClearDepthStencilImage(replayer.work().commands(), image,
                                           VK_IMAGE_LAYOUT_GENERAL, &depth, 1, &range);
    } catch (const Unavailable&) { // NOLINT(bugprone-empty-catch): its pass is left out
    }

    Bytes pictureWith(Suspects scrambled) {
        m_backend.invalidate();
        for (const Survey::Undefined& one : scrambled)
            scramble(m_backend.settledAt(one.position), one);
        const auto picture = m_backend.finalPicture(m_survey.pictures.size() - 1);
        m_backend.invalidate();
        return picture ? picture->pixels : Bytes();
    }

    void findUndefined(Suspects suspects) {
        constexpr int mostTrials = 24;
        if (++m_trials > mostTrials || pictureWith(suspects) == m_picture)
            return;
        if (suspects.size() > 1) {
            findUndefined(suspects.first(suspects.size() / 2));
            return findUndefined(suspects.subspan(suspects.size() / 2));
        }
        const Key image = imageKey(m_catalog.view(suspects[0].view).image);
        m_out.push_back({m_survey.draws.leadUpTo(suspects[0].position), Severity::Warning,
                         "undefined-contents", "",
                         fmt::format("Its pass starts with {} undefined, and that reaches the "
                                     "picture: given other contents, the frame "
                                     "ends otherwise. Clear it; or load it, from a layout that is "
                                     "not UNDEFINED, after a pass that stores it.",
                                     m_catalog.titleOf(image)),
                         image.name()});
    }

    Backend& m_backend;
    player::Findings& m_out;
    const Survey& m_survey = m_backend.played().survey();
    const Catalog& m_catalog = m_backend.played().file().catalog();
    std::map<Key, player::DrawId> m_lastWriters;
    Bytes m_picture;
    int m_trials = 0;
};

} // namespace

std::unique_ptr<player::AdviceRules> Backend::adviceRules(player::Findings& out) {
    return std::make_unique<Rules>(*this, out);
}

} // namespace stillframe::vk
