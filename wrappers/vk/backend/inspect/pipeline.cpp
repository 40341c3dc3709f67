// A draw's state, stage by stage.
#include "player/shaders/spirv/decompiling.h"
#include "player/shaders/spirv/text.h"
#include "protocol/calls/call_text.h"
#include "wrappers/vk/backend/inspect/bindings.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using protocol::Section;
using protocol::calls::nameOfConstant;

std::vector<protocol::Shader> shadersOf(const StageCode& stage) {
    const spirv::Listing listing(stage.module(), stage.words);
    std::vector<protocol::Shader> all;
    for (const std::string& source : listing.sources)
        all.push_back({listing.language, source, "", stage.making.replaced});
    if (all.empty()) {
        const std::string text =
            spirv::decompile(stage.words, stage.module().model(), stage.making.entry);
        all.push_back({text.empty() ? "SPIR-V" : "GLSL", text.empty() ? listing.disassembly : text,
                       text.empty() ? "" : "The SPIR-V carries no source, so this is decompiled.",
                       stage.making.replaced});
    }
    all[0].disassembly = listing.disassembly;
    return all;
}

std::string textOf(const VkPipelineExecutableStatisticKHR& figure) {
    switch (figure.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        return fmt::to_string(figure.value.b32 != VK_FALSE);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        return fmt::to_string(figure.value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
        return fmt::to_string(figure.value.u64);
    default:
        return fmt::to_string(figure.value.f64);
    }
}

class PipelineReader {
public:
    explicit PipelineReader(View& view) : m_view(view) {
        for (std::size_t id = 0; id < protocol::stageNames.size(); ++id)
            m_all.stages.push_back({.id = StageId(id), .noSource = "the draw has no shader there"});
    }

    protocol::Pipeline read() {
        if (m_state.program != nullptr && m_state.stages.empty())
            m_all.notes.emplace_back(
                "The shaders of this pipeline are not shown. All that is bound to it is listed.");
        if (m_state.program != nullptr && m_state.pass != nullptr)
            addFixedState();
        for (const auto& [slot, range] : inputBuffersOf(m_view)) {
            enter(m_state.pass != nullptr ? StageId::IA : StageId::CS, Section::Buffers, slot);
            addResource(range.buffer, {true});
            add("offset", fmt::to_string(range.offset));
            if (slot == "indices")
                add("indexType", nameOfConstant(typeOf_VkIndexType, m_state.indexType));
        }
        const std::vector<BoundDescriptor> inUse = descriptorsInUse(m_view, true, &m_all.notes);
        for (const BoundDescriptor& one : inUse)
            addDescriptor(one);
        for (const auto& [id, stage] : m_state.stages)
            addShader(id, *stage, inUse);
        if (m_state.program == nullptr || m_state.pass != nullptr)
            for (const TargetImage& target : m_view.targets())
                addTarget(target);
        if (!m_state.stages.empty() && m_view.backend().replayer().gpu().describesPipelines)
            addStatistics();
        return std::move(m_all);
    }

private:
    protocol::Stage& enter(StageId id, Section section, std::string group = "") {
        m_stage = &m_all.stages.at(std::size_t(id));
        m_stage->used = true;
        m_section = section;
        m_group = std::move(group);
        return *m_stage;
    }
    protocol::Property& add(std::string name, std::string value, std::string type = "") {
        return m_stage->properties.emplace_back(protocol::Property{
            m_section, m_group, std::move(name), std::move(value), std::move(type)});
    }
    void addResource(Key key, Access access) {
        constexpr std::array words{"none", "read", "write", "read, write"};
        add("resource", key.name(), "resource");
        add("access", words.at(int(access.reads) + 2 * int(access.writes)));
    }
    void addAll(const Type& type, const void* structure) {
        for (const NamedValue& value : valuesOf(type))
            add(value.name, value.textIn(structure));
    }

    void addFixedState() {
        static const FixedState usual;
        for (const NamedValue& value : valuesOf(m_state.fixed, m_state.colorTargets())) {
            if ((value.stage == StageId::HS && !m_state.stage(StageId::HS)) ||
                (value.stage == StageId::IA && !m_state.stage(StageId::VS)))
                continue;
            enter(value.stage, Section::State);
            protocol::Property& added = add(value.name, value.textIn(&m_state.fixed));
            if (std::string other = value.textIn(&usual); other != added.value)
                added.defaultValue = std::move(other);
        }
    }

    void addDescriptor(const BoundDescriptor& one) {
        const Descriptor& held = one.held;
        const bool isBuffer = one.isBlock || takesTexels(held.type) || takesBuffers(held.type);
        enter(one.stage, isBuffer ? Section::Buffers : Section::Textures, one.slot);
        if (const Key key = isBuffer ? held.range.buffer : held.image; key.number != 0)
            addResource(key, {one.reads, one.writes});
        add("set", fmt::to_string(one.set));
        add("binding", fmt::to_string(one.binding));
        add("descriptorType", held.type == VK_DESCRIPTOR_TYPE_MAX_ENUM
                                  ? "nothing is bound"
                                  : nameOfConstant(typeOf_VkDescriptorType, held.type));
        if (held.range.buffer.number != 0) {
            add("offset", fmt::to_string(held.range.offset));
            add("range", fmt::to_string(held.range.size));
        }
        if (held.view != 0) {
            if (held.layout != VK_IMAGE_LAYOUT_MAX_ENUM) // as in a descriptor buffer
                add("imageLayout", nameOfConstant(typeOf_VkImageLayout, held.layout));
            addAll(typeOf_VkImageViewCreateInfo, &m_catalog.view(held.view));
        }
        if (held.sampler != 0)
            addAll(typeOf_VkSamplerCreateInfo,
                   m_catalog.madeBy<args::CreateSampler>({VK_OBJECT_TYPE_SAMPLER, held.sampler})
                       .pCreateInfo);
    }

    void addShader(StageId id, const StageCode& code, const std::vector<BoundDescriptor>& inUse) {
        protocol::Stage& stage = enter(id, Section::State);
        stage.program = m_state.program->key.name();
        stage.noSource.clear();
        stage.shaders = m_view.backend().textsOf(code, shadersOf);
        add("entry point", code.making.entry);
        for (const BlockValues& block : readBlocks(m_view, id, inUse)) {
            enter(id,
                  block.kind == DataBlock::Kind::Storage ? Section::Buffers : Section::Constants,
                  block.name);
            if (block.buffer.number != 0)
                add("resource", block.buffer.name(), "resource");
            for (const protocol::ShaderVariable& one : block.values)
                add(one.name, one.value, one.type);
        }
    }

    void addTarget(const TargetImage& target) {
        enter(StageId::OM, Section::Textures, target.slot);
        addResource(target.place.image, accessTo(m_view, target));
        add("mip", fmt::to_string(target.place.mip));
        add("layer", fmt::to_string(target.place.layer));
        const Pass::Attachment* one = target.attachment;
        if (one == nullptr)
            return;
        add("format", nameOfConstant(typeOf_VkFormat, m_catalog.view(one->view).format));
        add("imageLayout", nameOfConstant(typeOf_VkImageLayout, target.layout));
        add("loadOp",
            nameOfConstant(typeOf_VkAttachmentLoadOp,
                           target.aspect == protocol::ImageAspect::Stencil ? one->stencilLoadOp
                                                                           : one->loadOp));
        add("stored", fmt::to_string(one->stores));
    }

    // Registers and instructions, in the driver's own words.
    void addStatistics() try {
        const Gpu& gpu = m_view.backend().replayer().gpu();
        VkPipeline pipeline = m_view.backend().prober().pipelines().of(
            m_state, VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR);
        const VkPipelineInfoKHR whole{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, pipeline};
        std::vector<VkPipelineExecutablePropertiesKHR> parts(
            16, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR});
        auto count = std::uint32_t(parts.size());
        check(gpu.call.GetPipelineExecutablePropertiesKHR(gpu.handle, &whole, &count, parts.data()),
              "describing a pipeline");
        for (std::uint32_t at = 0; at < count; ++at) {
            const VkPipelineExecutableInfoKHR part{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                                   nullptr, pipeline, at};
            std::vector<VkPipelineExecutableStatisticKHR> figures(
                64, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
            auto given = std::uint32_t(figures.size());
            check(gpu.call.GetPipelineExecutableStatisticsKHR(gpu.handle, &part, &given,
                                                              figures.data()),
                  "describing a pipeline");
            for (const auto& [id, stage] : m_state.stages) {
                enter(id, Section::State, std::string("compiled: ") + parts[at].name);
                for (const auto& figure : std::span(figures).first(
                         (parts[at].stages & stage->making.stage) != 0 ? given : 0))
                    add(figure.name, textOf(figure));
            }
        }
    } catch (const Unavailable& error) {
        m_all.notes.push_back(
            fmt::format("The driver's figures for the shaders are missing: {}.", error.what()));
    }

    View& m_view;
    const DrawState& m_state = m_view.state();
    const Catalog& m_catalog = m_view.catalog();
    protocol::Pipeline m_all;
    protocol::Stage* m_stage = nullptr;
    Section m_section = Section::State;
    std::string m_group;
};

} // namespace

protocol::Pipeline View::pipeline() {
    return PipelineReader(*this).read();
}

} // namespace stillframe::vk
