#include "wrappers/vk/backend/inspect/bindings.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using protocol::ImageAspect;

struct Picked {
    StageId stage;
    const spirv::Variable* variable;
    Descriptors descriptors;

    bool isOpen() const {
        return variable->isIndexedFreely && !variable->isPassedOn && descriptors.size() > 1;
    }
    std::uint32_t end() const { return descriptors.rbegin()->first + 1; }
};

// Hidden fragments count too, since a driver may shade them.
void keepPicked(View& view, std::vector<Picked>& all) {
    std::uint64_t words = 0;
    for (const Picked& one : all)
        words += one.isOpen() ? one.end() + 1 : 0;
    if (words == 0)
        return;
    Prober& prober = view.prober();
    DrawState state = view.state();
    prober.silence(state, true);
    if (state.pass != nullptr)
        prober.switchOff(state, player::targetTests);
    prober.clearRecords(words);
    std::uint32_t first = 0;
    for (const Picked& one : all) {
        if (!one.isOpen())
            continue;
        prober.probe(
            state, one.stage, fmt::format("picks {} {} {}", one.variable->id, first, one.end()),
            [&](auto& editor) { markElements(editor, one.variable->id, first, one.end()); });
        first += one.end() + 1;
    }
    prober.draw(state);
    const spirv::Words marks = prober.readRecords(0, words);
    if (view.state().stores())
        view.replay().invalidate();
    first = 0;
    for (Picked& one : all) {
        if (!one.isOpen())
            continue;
        const std::uint32_t start = std::exchange(first, first + one.end() + 1);
        std::erase_if(one.descriptors,
                      [&](const auto& held) { return marks[start + held.first] == 0; });
    }
}

// For a pipeline whose shaders are not read, as one that traces rays.
std::vector<BoundDescriptor> allBound(View& view) {
    std::vector<BoundDescriptor> all;
    const DrawState& state = view.state();
    for (const auto& [set, binding] : state.sets.written())
        for (const auto& [element, held] : state.sets.at(set, binding, view.catalog()))
            all.push_back({state.pass != nullptr ? StageId::PS : StageId::CS,
                           fmt::format("set{}.{}[{}]", set, binding, element), set, binding,
                           element, held, true, isStorage(held.type)});
    return all;
}

bool changesStencil(const VkStencilOpState& face) {
    return (face.writeMask & 0xFF) != 0 &&
           (face.passOp != VK_STENCIL_OP_KEEP || face.failOp != VK_STENCIL_OP_KEEP ||
            face.depthFailOp != VK_STENCIL_OP_KEEP);
}

class BlockReader {
public:
    BlockReader(View& view, const spirv::Module& module) : m_view(view), m_module(module) {}

    void add(DataBlock block, bool isAddressed, int depth = 0) {
        constexpr std::size_t mostBlocks = 64;
        std::uint64_t end = 0;
        for (const spirv::Field& field : block.fields)
            end = std::max(end, field.end());
        if (block.range.buffer.number != 0)
            block.bytes = m_view.bytesOf(
                {block.range.buffer, block.range.offset, std::min(end, block.range.size)});
        BlockValues own{block.name, block.kind, isAddressed ? block.range.buffer : Key()};
        std::vector<DataBlock> reached;
        for (const spirv::Field& field : block.fields) {
            const tracing::Scalars scalars = field.readFrom(block.bytes);
            protocol::ShaderVariable& value =
                own.values.emplace_back(describe(field.path, field.type, scalars));
            const std::optional<BufferPlace> place = field.pointee != 0 && scalars[0]
                                                         ? m_tables.placeOf(scalars[0].value_or(0))
                                                         : std::nullopt;
            if (!place)
                continue;
            value.value = fmt::format("{} + {}", place->buffer.name(), place->offset);
            value.type = "address";
            if (depth < 2 && reached.size() < mostBlocks)
                reached.push_back({DataBlock::Kind::Storage,
                                   block.name + '.' + field.path,
                                   fieldsOf(m_module, field.pointee, place->left),
                                   {place->buffer, place->offset, place->left}});
        }
        all.push_back(std::move(own));
        for (DataBlock& one : reached)
            if (all.size() < mostBlocks)
                add(std::move(one), true, depth + 1);
    }

    std::vector<BlockValues> all;

private:
    View& m_view;
    const spirv::Module& m_module;
    const Tables& m_tables = m_view.backend().played().survey().tables;
};

} // namespace

std::vector<BoundDescriptor> descriptorsInUse(View& view, bool exactly,
                                              std::vector<std::string>* notes) {
    const DrawState& state = view.state();
    if (state.stages.empty())
        return allBound(view);
    const auto note = [&](const std::string& text) {
        if (notes != nullptr && std::ranges::count(*notes, text) == 0)
            notes->push_back(text);
    };
    std::vector<Picked> picked;
    for (const auto& [id, stage] : state.stages)
        for (const spirv::Variable& variable : stage->uses().variables)
            if (variable.binding && state.sets.liesInBuffer(variable.set) &&
                state.sets.at(variable.set, *variable.binding, view.catalog()).empty())
                note(fmt::format("{} lies in a descriptor buffer, where only images, samplers and "
                                 "texel buffers can be told. It is not listed.",
                                 variable.name));
            else if (variable.binding)
                picked.push_back({id, &variable, descriptorsOf(state, variable, view.catalog())});
    const std::vector<Picked> offered = notes != nullptr ? picked : std::vector<Picked>();
    try {
        if (exactly)
            keepPicked(view, picked);
        for (std::size_t at = 0; at < offered.size(); ++at)
            if (offered[at].isOpen())
                note(fmt::format("Of the {} descriptors in {}, the draw uses {}.",
                                 offered[at].descriptors.size(), offered[at].variable->name,
                                 picked[at].descriptors.size()));
    } catch (const NoProbe& refusal) {
        note(std::string("Each array of descriptors is listed whole. ") + refusal.what());
    }
    std::vector<BoundDescriptor> all;
    for (Picked& one : picked) {
        const spirv::Variable& variable = *one.variable;
        const bool isBlock =
            state.stage(one.stage)->module()[variable.type].op == spv::OpTypeStruct;
        if (one.descriptors.empty() && !variable.elements)
            one.descriptors[0].type = VK_DESCRIPTOR_TYPE_MAX_ENUM;
        for (auto& [element, held] : one.descriptors)
            all.push_back({one.stage, slotOf(variable, element), variable.set,
                           variable.binding.value_or(0), element, std::move(held),
                           variable.read || !variable.written, variable.written, isBlock});
    }
    return all;
}

Access accessTo(View& view, const TargetImage& target) {
    const DrawState& state = view.state();
    const PlayedRecording& played = view.backend().played();
    if (state.program == nullptr)
        return {target.slot == "source",
                view.draw() != 0 &&
                    !areasOf(played.file(), played.survey(), view.draw(), target).empty()};
    const VkPipelineDepthStencilStateCreateInfo& tests = state.fixed.tests;
    if (state.fixed.raster.rasterizerDiscardEnable != VK_FALSE)
        return {};
    if (target.aspect == ImageAspect::Depth)
        return {(tests.depthTestEnable | tests.depthBoundsTestEnable) != VK_FALSE,
                (tests.depthTestEnable & tests.depthWriteEnable) != VK_FALSE};
    if (const bool isOn = tests.stencilTestEnable != VK_FALSE;
        target.aspect == ImageAspect::Stencil)
        return {isOn, isOn && (changesStencil(tests.front) || changesStencil(tests.back))};
    return {false, state.stages.empty() || state.channelsWritten(target.output) != 0};
}

std::vector<std::pair<std::string, BufferRange>> inputBuffersOf(View& view) {
    std::vector<std::pair<std::string, BufferRange>> all;
    const DrawState& state = view.state();
    if (state.program == nullptr)
        return all;
    for (const auto& [binding, range] : state.vertexBuffers)
        if (state.stages.contains(StageId::VS) &&
            std::ranges::any_of(state.fixed.attributes, [&, number = binding](const auto& one) {
                return one.sType != 0 && one.binding == number;
            }))
            all.emplace_back(fmt::format("binding[{}]", binding), range);
    const StoredCall& call =
        view.backend().played().file().calls()[view.backend().draws()[view.draw()].begin];
    if (call.command().has(Trait::Indexed))
        all.emplace_back("indices", state.indices);
    Arena arena;
    UseFinder own(view.catalog());
    call.decode(arena, own);
    for (const Use& use : own.uses)
        all.emplace_back(&use == own.uses.data() ? "arguments" : "count",
                         BufferRange::within(view.catalog(), use.resource, 0));
    std::erase_if(all, [](const auto& one) { return one.second.buffer.number == 0; });
    return all;
}

std::vector<player::Binding> bindingsOf(View& view, bool exactly) {
    using Role = player::Binding::Role;
    std::vector<player::Binding> all;
    if (view.draw() == 0)
        return all;
    const DrawState& state = view.state();
    const Catalog& catalog = view.catalog();
    for (const auto& [slot, range] : inputBuffersOf(view))
        all.push_back(
            {state.pass != nullptr ? StageId::IA : StageId::CS, slot, idOf(range.buffer), true});
    for (const BoundDescriptor& one : descriptorsInUse(view, exactly)) {
        const Descriptor& held = one.held;
        player::Binding binding{one.stage, one.slot, {}, one.reads, one.writes};
        if (held.image.number != 0) {
            const VkImageSubresourceRange& range = catalog.view(held.view).subresourceRange;
            binding.resource = idOf(held.image);
            if (one.writes)
                binding.mip = int(range.baseMipLevel);
            if (one.writes && range.layerCount == 1 && catalog.image(held.image).extent.depth == 1)
                binding.layer = int(range.baseArrayLayer);
        } else if (held.range.buffer.number != 0) {
            binding.resource = idOf(held.range.buffer);
            binding.offset = held.range.offset;
            binding.size = held.range.size;
        }
        binding.role = one.isBlock && held.inlined.empty() && !isStorage(held.type)
                           ? Role::ConstantBlock
                           : Role::Other;
        all.push_back(std::move(binding));
    }
    // An address may lead to any of these.
    for (const auto& [id, stage] : state.stages)
        if (stage->uses().storesByAddress)
            for (const auto& [key, fate] : view.backend().played().survey().resources)
                if (key.kind == VK_OBJECT_TYPE_BUFFER && catalog[key].address != 0)
                    all.push_back({id, "address of " + key.name(), idOf(key), false, true});
    if (state.program != nullptr && state.pass == nullptr)
        return all;
    for (const TargetImage& target : view.targets()) {
        const Access access = accessTo(view, target);
        const bool isTested = target.aspect != ImageAspect::Color && target.slot != "source";
        all.push_back({StageId::OM, target.slot, idOf(target.place.image), access.reads,
                       access.writes, isTested ? Role::DepthOrStencil : Role::Other,
                       int(target.place.mip),
                       target.layers == 1 ? std::optional(int(target.place.layer)) : std::nullopt,
                       target.attachment != nullptr ? target.aspect : std::nullopt});
    }
    return all;
}

// A draw that stores cannot be run twice without going back to the start.
std::vector<player::Binding> View::uses() {
    std::vector<player::Binding> all = bindingsOf(*this, !state().stores());
    std::erase_if(all, [](const player::Binding& one) {
        return !one.resource || !(one.reads || one.writes);
    });
    return all;
}

std::vector<BlockValues> readBlocks(View& view, StageId id,
                                    const std::vector<BoundDescriptor>& inUse) {
    const StageCode& stage = *view.state().stages.at(id);
    BlockReader reader(view, stage.module());
    const auto isInUse = [&](const spirv::Variable& variable, std::uint32_t element) {
        return std::ranges::any_of(inUse, [&](const BoundDescriptor& one) {
            return one.stage == id && one.set == variable.set && one.binding == variable.binding &&
                   one.element == element;
        });
    };
    for (DataBlock& block : blocksOf(view.state(), stage, view.catalog(), isInUse))
        reader.add(std::move(block), false);
    return std::move(reader.all);
}

} // namespace stillframe::vk
