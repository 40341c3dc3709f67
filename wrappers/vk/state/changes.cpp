#include "wrappers/vk/state/changes.h"

#include "player/debug/typed_values.h"
#include "player/player_loop.h"
#include "player/shaders/spirv/text.h"
#include "wrappers/vk/state/blocks.h"

#include <bit>
#include <fmt/format.h>
#include <regex>

namespace stillframe::vk {
namespace {

using player::BadRequest;
using protocol::Experiment;
using Sort = player::ValueType::Kind;

// The first of several may be named without its group, as in "blendEnable".
bool isNamed(const std::string& name, const std::string& wanted) {
    return ('.' + base::lowerCase(name)).ends_with('.' + base::lowerCase(wanted));
}

std::uint64_t bitsOf(player::TypedNumber number, Sort sort, int bits) {
    if (sort != Sort::Float)
        return number < 0 ? std::uint64_t(std::int64_t(number)) : std::uint64_t(number);
    return bits == 64 ? std::bit_cast<std::uint64_t>(double(number))
                      : std::bit_cast<std::uint32_t>(float(number));
}

void setValue(FixedState& state, const NamedValue& value, const Experiment& experiment) {
    using protocol::calls::Kind;
    const Type& type = *value.type;
    const Sort integer = type.kind == Kind::Signed ? Sort::Signed : Sort::Unsigned;
    const Sort sort = type.kind == Kind::Float ? Sort::Float : integer;
    const auto named = [&](const std::string& word) {
        return player::valueNamed(type.constants, word);
    };
    std::size_t offset = value.offset;
    for (const player::TypedNumber number : player::readValues(
             experiment, {sort, 32, value.count, !type.constants.empty(), type.kind != Kind::Enum},
             named)) {
        const auto word = std::uint32_t(bitsOf(number, sort, 32));
        const bool isListed =
            std::ranges::count(type.constants, word, &protocol::calls::Constant::value) != 0;
        if (!type.constants.empty() && type.kind != Kind::Flags && !isListed)
            throw BadRequest(fmt::format("'{}' is no {}. Give a name such as {}.", experiment.value,
                                         type.name, type.constants[0].name));
        std::memcpy(reinterpret_cast<std::uint8_t*>(&state) + std::exchange(offset, offset + 4),
                    &word, 4);
    }
}

// A driver need not check what it is given.
void checkState(const FixedState& state, const FixedState& before, const Experiment& experiment) {
    const auto isPatches = [](const FixedState& one) {
        return one.assembly.topology == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    };
    const auto isBroken = [&](const VkVertexInputAttributeDescription2EXT& one) {
        const VkFormat old = before.attributes[one.location].format;
        return one.sType != 0 &&
               (one.binding >= state.bindings.size() || state.bindings[one.binding].sType == 0 ||
                one.offset > 2047 ||
                (one.format != old &&
                 (one.format > VK_FORMAT_R32G32B32A32_SFLOAT || one.format < VK_FORMAT_R8_UNORM)));
    };
    const auto isWide = [&](const VkVertexInputBindingDescription2EXT& one) {
        const auto& old = before.bindings[one.binding];
        return one.sType != 0 &&
               (one.stride > std::max(2048U, old.stride) || one.divisor != old.divisor);
    };
    if (state.multisample.rasterizationSamples != before.multisample.rasterizationSamples ||
        isPatches(state) != isPatches(before) ||
        state.tessellation.patchControlPoints >
            std::max(32U, before.tessellation.patchControlPoints) ||
        std::ranges::any_of(state.attributes, isBroken) ||
        std::ranges::any_of(state.bindings, isWide))
        throw BadRequest(fmt::format(
            "Vulkan does not allow '{}' for {} beside the draw's other states. Give another value.",
            experiment.value, experiment.name));
}

bool changeState(DrawState& state, const Experiment& experiment) {
    if (state.pass == nullptr)
        return false;
    for (const NamedValue& value : valuesOf(state.fixed, state.colorTargets())) {
        if (!isNamed(value.name, experiment.name))
            continue;
        FixedState changed = state.fixed;
        setValue(changed, value, experiment);
        checkState(changed, state.fixed, experiment);
        state.fixed = changed;
        return true;
    }
    return false;
}

Sort sortOf(tracing::Type::Kind kind) {
    using enum tracing::Type::Kind;
    if (kind == Float || kind == Double)
        return Sort::Float;
    if (kind == Bool)
        return Sort::Bool;
    return kind == Int || kind == Int64 ? Sort::Signed : Sort::Unsigned;
}

void setField(DrawState& state, Stage& stage, const DataBlock& block, const spirv::Field& field,
              const Experiment& experiment) {
    using Kind = DataBlock::Kind;
    const Sort sort = sortOf(field.type.kind);
    const int bits = int(field.scalarBytes * 8);
    if (block.kind == Kind::Inlined || field.pointee != 0 || field.scalarBytes < 4 ||
        (block.range.buffer.number != 0 && field.end() > block.range.size))
        throw BadRequest(fmt::format("'{}' cannot be set: it is an address, has under 32 bits, or "
                                     "lies in no buffer. Replace the shader instead.",
                                     experiment.name));
    const auto numbers = player::readValues(
        experiment, {sort, bits, field.offsets.size()}, [](const std::string& word) {
            return player::valueNamed(std::span<const protocol::calls::Constant>(), word);
        });
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        const std::uint64_t value = bitsOf(numbers[at], sort, bits);
        const auto* first = reinterpret_cast<const std::uint8_t*>(&value);
        const Bytes bytes(first, first + field.scalarBytes);
        const std::uint64_t offset = field.offsets[at];
        if (block.kind == Kind::Specialized) {
            StageCode::Making making = stage->making;
            making.constants[offset / 8] = bytes;
            stage = std::make_shared<StageCode>(std::move(making), stage->words);
        } else if (block.kind == Kind::Pushed) {
            VkShaderStageFlags stages = 0;
            for (const VkPushConstantRange& range : state.program->pushRanges)
                stages |= offset - range.offset < range.size ? range.stageFlags : 0;
            if (stages != 0)
                state.pushes.push_back({stages, std::uint32_t(offset), bytes, true});
        } else {
            state.patches.push_back({block.range.buffer, block.range.offset + offset, bytes});
        }
    }
}

bool changeUniform(DrawState& state, const Experiment& experiment, const Catalog& catalog) {
    bool found = false;
    for (auto& [id, stage] : state.stages)
        for (const DataBlock& block : blocksOf(state, *stage, catalog, [](auto&one, auto) {
                 return !one.isIndexedFreely || !one.elements;
             }))
            for (const spirv::Field& field : block.fields)
                if (block.kind != DataBlock::Kind::Storage &&
                    (field.path == experiment.name ||
                     block.name + '.' + field.path == experiment.name)) {
                    setField(state, stage, block, field, experiment);
                    found = true;
                }
    return found;
}

bool suits(const spirv::Module& module, const spirv::Variable& variable, VkDescriptorType type) {
    const spirv::Instruction& held = module[variable.type];
    if (held.op == spv::OpTypeStruct)
        return takesBuffers(type) || type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
    if (held.op == spv::OpTypeSampler)
        return takesSamplers(type);
    return held.op == spv::OpTypeAccelerationStructureKHR
               ? type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR
               : takesImages(type) || takesTexels(type);
}

void checkLayout(const StageCode& stage, const Program& program, const Catalog& catalog) {
    for (const spirv::Variable& variable : stage.uses().variables) {
        bool fits = !variable.binding && variable.storage != spv::StorageClassPushConstant;
        for (const VkPushConstantRange& range : program.pushRanges)
            fits |= !variable.binding && (range.stageFlags & stage.making.stage) != 0;
        if (variable.binding && variable.set < program.setLayouts.size() &&
            wordOf(program.setLayouts[variable.set]) != 0) {
            const auto& layout = setLayoutOf(catalog, program.setLayouts[variable.set]);
            for (const VkDescriptorSetLayoutBinding& one :
                 listOf(layout.pBindings, layout.bindingCount))
                fits |= one.binding == variable.binding &&
                        (one.stageFlags & stage.making.stage) != 0 &&
                        variable.elements.value_or(1) <= one.descriptorCount &&
                        suits(stage.module(), variable, one.descriptorType);
        }
        if (!fits)
            throw BadRequest(fmt::format(
                "the pipeline's layout has no place for {} in this stage. Keep to the sets and "
                "bindings that the original has.",
                variable.name));
    }
}

} // namespace

bool change(DrawState& state, const Experiment& experiment, const Catalog& catalog) {
    const bool found =
        state.program != nullptr &&
        (experiment.kind == Experiment::Kind::State ? changeState(state, experiment)
                                                    : changeUniform(state, experiment, catalog));
    state.isChanged |= found;
    return found;
}

void Replacement::applyTo(DrawState& state) const {
    for (auto& [id, stage] : state.stages) {
        if (stage->codeHash != codeHash || stage->making.entry != entry)
            continue;
        StageCode::Making making = stage->making;
        making.replaced = state.isChanged = true;
        stage = std::make_shared<StageCode>(std::move(making), words);
    }
}

Replacement compileReplacement(const DrawState& state, const Experiment& experiment,
                               const Catalog& catalog) try {
    const auto id = StageId(std::ranges::find(protocol::stageNames, experiment.name) -
                            protocol::stageNames.begin());
    const Stage original = state.stage(id);
    if (!original)
        throw BadRequest(
            fmt::format("draw {} has no {} shader. Give a stage that FD/Pipeline shows as used.",
                        experiment.firstDraw, experiment.name));
    const spirv::Module& module = original->module();
    static const std::regex versionLine(R"(#[ \t]*version\b)");
    const bool isAssembly = !std::regex_search(experiment.value, versionLine) &&
                            experiment.value.find("OpEntryPoint") != std::string::npos;
    spirv::Words words =
        isAssembly
            ? spirv::assemble(experiment.value, module.version)
            : spirv::compile(experiment.value,
                             {std::uint32_t(module.model()), original->making.entry, module.version,
                              !std::regex_search(experiment.value, versionLine)});
    if (const std::string fault = spirv::findFault(words); !fault.empty())
        throw spirv::CompileError(fault);
    checkLayout(StageCode(original->making, words), *state.program, catalog);
    return {original->codeHash, original->making.entry, std::move(words)};
} catch (const spirv::CompileError& error) {
    throw BadRequest(std::string("the shader does not compile:\n") + error.what());
} catch (const spirv::BadModule& error) {
    throw BadRequest(error.what());
}

} // namespace stillframe::vk
