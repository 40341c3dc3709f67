#include "wrappers/vk/state/blocks.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

DataBlock specializationOf(const spirv::Module& module) {
    constexpr std::uint32_t mostIds = 1 << 20;
    DataBlock block{DataBlock::Kind::Specialized, "specialization"};
    for (const spirv::Instruction& one : module.instructions) {
        const std::optional<std::uint32_t> id =
            module.decoration(one.result, spv::DecorationSpecId);
        if (!id || *id > mostIds)
            continue;
        const std::string name = module.nameOf(one.result);
        const spirv::Instruction& type = module[one.type];
        block.fields.push_back({name.empty() ? fmt::format("constant{}", *id) : name,
                                typeOf(module, one.type),
                                type.op == spv::OpTypeBool ? 4 : std::clamp(type[0] / 8, 1U, 8U),
                                {8UL * *id}});
        spirv::Words words = one.op == spv::OpSpecConstant
                                 ? one.operands
                                 : spirv::Words{one.op == spv::OpSpecConstantTrue};
        words.resize(2);
        block.bytes.resize(std::max<std::size_t>(block.bytes.size(), 8UL * *id + 8));
        std::memcpy(&block.bytes[8UL * *id], words.data(), 8);
    }
    return block;
}

} // namespace

std::string slotOf(const spirv::Variable& variable, std::uint32_t element) {
    return variable.elements ? fmt::format("{}[{}]", variable.name, element) : variable.name;
}

Descriptors descriptorsOf(const DrawState& state, const spirv::Variable& variable,
                          const Catalog& catalog) {
    Descriptors all = state.sets.at(variable.set, variable.binding.value_or(0), catalog);
    std::erase_if(all, [&](const auto& one) {
        if (!variable.elements)
            return one.first != 0;
        return !variable.isIndexedFreely &&
               std::ranges::count(variable.constantIndices, one.first) == 0;
    });
    return all;
}

std::vector<DataBlock>
blocksOf(const DrawState& state, const StageCode& stage, const Catalog& catalog,
         const std::function<bool(const spirv::Variable&, std::uint32_t)>& isWanted) {
    using Kind = DataBlock::Kind;
    const spirv::Module& module = stage.module();
    std::vector<DataBlock> all{specializationOf(module)};
    for (const spirv::Variable& variable : stage.uses().variables) {
        if (variable.storage == spv::StorageClassPushConstant)
            all.push_back({Kind::Pushed,
                           variable.name,
                           fieldsOf(module, variable.type, UINT16_MAX),
                           {},
                           state.pushedFor(stage.making.stage)});
        if (!variable.binding || module[variable.type].op != spv::OpTypeStruct)
            continue;
        for (auto& [element, one] : descriptorsOf(state, variable, catalog)) {
            if (!isWanted(variable, element))
                continue;
            const bool isUniform = one.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
                                   one.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
            const Kind ofBuffer = isUniform ? Kind::Uniform : Kind::Storage;
            all.push_back({one.inlined.empty() ? ofBuffer : Kind::Inlined,
                           slotOf(variable, element),
                           fieldsOf(module, variable.type, one.range.size + one.inlined.size()),
                           one.range, std::move(one.inlined)});
        }
    }
    std::erase_if(all, [](const DataBlock& one) { return one.fields.empty(); });
    return all;
}

} // namespace stillframe::vk
