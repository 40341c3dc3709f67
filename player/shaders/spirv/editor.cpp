#include "player/shaders/spirv/editor.h"

#include <algorithm>
#include <array>
#include <utility>

namespace stillframe::spirv {
namespace {

using namespace spv;

// Those that come before the types, up to the decorations.
bool isPreamble(Op op) {
    constexpr std::array all{OpCapability, OpExtension,       OpExtInstImport,   OpMemoryModel,
                             OpEntryPoint, OpExecutionMode,   OpExecutionModeId, OpString,
                             OpSource,     OpSourceContinued, OpSourceExtension, OpName,
                             OpMemberName, OpModuleProcessed};
    return std::ranges::count(all, op) != 0;
}

void encode(const Instruction& one, Words& into) {
    const std::size_t start = into.size();
    into.push_back(one.op);
    for (const Id id : {one.type, one.result})
        if (id != 0)
            into.push_back(id);
    into.insert(into.end(), one.operands.begin(), one.operands.end());
    into[start] |= std::uint32_t(into.size() - start) << WordCountShift;
}

} // namespace

Editor::Editor(const Module& original, std::uint64_t bufferAddress)
    : module(original), m_address(bufferAddress), m_bound(original.bound) {
    for (const Instruction& one : module.instructions) {
        if (one.op >= OpTypeVoid && one.op <= OpTypeFunction)
            m_declared.try_emplace({one.op, 0, one.operands}, one.result);
        if (one.op != OpVariable || one[0] != StorageClassInput)
            continue;
        if (const auto which = module.decoration(one.result, DecorationBuiltIn))
            m_builtIns[BuiltIn(*which)] = {one.result, module.pointee(one.result)};
    }
}

void Editor::into(Code& code, const Body& body) {
    Code* outer = std::exchange(m_code, &code);
    body();
    m_code = outer;
}

void Editor::before(std::size_t position, const Body& body) {
    into(m_before[position], body);
}

void Editor::instead(std::size_t position, const Body& body) {
    into(m_instead[position], body);
}

void Editor::atStart(const Body& body) {
    into(m_start, body);
}

void Editor::atEnd(const Body& body) {
    into(m_end, body);
}

Id Editor::function(const std::vector<Id>& types, const std::function<void(const Words&)>& body) {
    Words signature{type(OpTypeVoid)};
    signature.insert(signature.end(), types.begin(), types.end());
    Code code;
    Id made = 0;
    into(code, [&] {
        made = value(OpFunction, signature[0], {0, type(OpTypeFunction, signature)});
        Words parameters;
        for (const Id one : types)
            parameters.push_back(value(OpFunctionParameter, one, {}));
        value(OpLabel, 0, {});
        body(parameters);
        statement(OpReturn);
        statement(OpFunctionEnd);
    });
    m_functions.insert(m_functions.end(), code.begin(), code.end());
    return made;
}

void Editor::setMode(ExecutionMode mode, bool on) {
    m_modes[mode] = on;
}

Id Editor::declare(Op op, Id type, const Words& operands) {
    m_globals.push_back({op, type, m_bound, operands});
    return m_bound++;
}

Id Editor::type(Op op, const Words& operands) {
    Id& known = m_declared[{op, 0, operands}];
    return known != 0 ? known : known = declare(op, 0, operands);
}

Id Editor::word(std::uint32_t value) {
    const Id uint = uintType();
    Id& known = m_declared[{OpConstant, uint, {value}}];
    return known != 0 ? known : known = declare(OpConstant, uint, {value});
}

Id Editor::zero(Id type) {
    Id& known = m_declared[{OpConstantNull, type, {}}];
    return known != 0 ? known : known = declare(OpConstantNull, type, {});
}

Id Editor::variable(StorageClass storage, Id held) {
    Words operands{storage};
    if (storage == StorageClassPrivate)
        operands.push_back(zero(held));
    const Id made = declare(OpVariable, type(OpTypePointer, {storage, held}), operands);
    if (storage != StorageClassPrivate || module.version >= 0x10400)
        m_interface.push_back(made);
    return made;
}

void Editor::decorate(Id id, Decoration which, const Words& operands) {
    Words& all = m_decorations.emplace_back(Instruction{OpDecorate, 0, 0, {id, which}}).operands;
    all.insert(all.end(), operands.begin(), operands.end());
}

void Editor::require(Capability capability, const char* extension) {
    m_capabilities.push_back({OpCapability, 0, 0, {capability}});
    if (extension != nullptr)
        m_extensions.push_back({OpExtension, 0, 0, wordsOfText(extension)});
}

Id Editor::value(Op op, Id type, const Words& operands) {
    add({op, type, m_bound, operands});
    return m_bound++;
}

Id Editor::atMost(Id value, std::uint32_t limit) {
    return choose(truth(OpULessThan, {value, word(limit)}), value, word(limit));
}

void Editor::call(Id function, Words arguments) {
    arguments.insert(arguments.begin(), function);
    value(OpFunctionCall, type(OpTypeVoid), arguments);
}

void Editor::when(Id condition, const Body& body) {
    const Id then = m_bound++;
    const Id after = m_bound++;
    statement(OpSelectionMerge, {after, 0});
    statement(OpBranchConditional, {condition, then, after});
    add({OpLabel, 0, then});
    body();
    if (m_code->back().op != OpKill)
        statement(OpBranch, {after});
    add({OpLabel, 0, after});
}

void Editor::flatten(Id whole, const Instruction& held, Words& into) {
    const bool isWide = held.op == OpTypePointer ||
                        ((held.op == OpTypeInt || held.op == OpTypeFloat) && held[0] == 64);
    if (held.op == OpTypeBool) {
        into.push_back(choose(whole, word(1), word(0)));
    } else if (isWide) {
        const Id halves = value(OpBitcast, uintsType(2), {whole});
        for (const std::uint32_t half : {0, 1})
            into.push_back(value(OpCompositeExtract, uintType(), {halves, half}));
    } else if (held.op == OpTypeFloat) {
        const Id single = held[0] == 32 ? whole : value(OpFConvert, floatType(), {whole});
        into.push_back(value(OpBitcast, uintType(), {single}));
    } else if (held.op == OpTypeInt) {
        const Op widening = held[1] != 0 ? OpSConvert : OpUConvert;
        into.push_back(held.result == uintType()
                           ? whole
                           : value(held[0] == 32 ? OpBitcast : widening, uintType(), {whole}));
    } else if (const tracing::Type all = typeOf(module, held.result); all.scalars() != 0) {
        const bool isStruct = held.op == OpTypeStruct;
        for (std::uint32_t at = 0; at < (isStruct ? all.parts.size() : all.elements()); ++at) {
            const Instruction& part = module[held[isStruct ? at : 0]];
            if (typeOf(module, part.result).scalars() != 0)
                flatten(value(OpCompositeExtract, part.result, {whole, at}), part, into);
        }
    }
}

Words Editor::wordsOf(Id value, Id type) {
    Words all;
    if (const std::size_t count = typeOf(module, type).scalars();
        count != 0 && count <= mostScalars)
        flatten(value, module[type], all);
    return all;
}

Words Editor::wordsOfVariable(Id pointer) {
    const Id held = module.pointee(pointer);
    const std::size_t count = typeOf(module, held).scalars();
    return count != 0 && count <= mostScalars ? wordsOf(load(pointer, held), held) : Words();
}

Words Editor::builtIn(BuiltIn which) {
    if (const auto own = m_builtIns.find(which);
        own != m_builtIns.end() && own->second.first < module.bound) {
        m_interface.push_back(own->second.first);
        return wordsOfVariable(own->second.first);
    }
    const bool isFloat = which == BuiltInFragCoord || which == BuiltInTessCoord;
    const std::uint32_t most = which == BuiltInFragCoord ? 4 : 3;
    const std::uint32_t count = isFloat || which == BuiltInGlobalInvocationId ? most : 1;
    Id scalar = isFloat ? floatType() : uintType();
    scalar = which == BuiltInFrontFacing ? boolType() : scalar;
    auto& [input, held] = m_builtIns[which];
    if (input == 0) {
        held = count > 1 ? type(OpTypeVector, {scalar, count}) : scalar;
        input = variable(StorageClassInput, held);
        decorate(input, DecorationBuiltIn, {which});
        const bool isFragment = module.model() == ExecutionModelFragment;
        if (isFragment && scalar == uintType())
            decorate(input, DecorationFlat);
        if (isFragment && (which == BuiltInPrimitiveId || which == BuiltInLayer))
            require(CapabilityGeometry);
        else if (which == BuiltInViewIndex)
            require(CapabilityMultiView, "SPV_KHR_multiview");
        else if (which == BuiltInDrawIndex)
            require(CapabilityDrawParameters, "SPV_KHR_shader_draw_parameters");
    }
    const Id loaded = load(input, held);
    if (which == BuiltInFrontFacing)
        return {choose(loaded, word(1), word(0))};
    Words all;
    for (std::uint32_t at = 0; at < count; ++at) {
        const Id part = count > 1 ? value(OpCompositeExtract, scalar, {loaded, at}) : loaded;
        all.push_back(isFloat ? value(OpBitcast, uintType(), {part}) : part);
    }
    return all;
}

// By their bits, since a compiler may take it that no value is a NaN.
Id Editor::anyNotFinite(const Words& floats) {
    constexpr std::uint32_t exponent = 0x7F800000;
    Id any = zero(boolType());
    for (const Id one : floats)
        any = truth(OpLogicalOr, {any, truth(OpIEqual, {number(OpBitwiseAnd, one, word(exponent)),
                                                        word(exponent)})});
    return any;
}

Id Editor::placeIn(Id element, std::uint32_t stride, Id index) {
    constexpr StorageClass physical = StorageClassPhysicalStorageBuffer;
    if (m_blocks.empty())
        require(CapabilityPhysicalStorageBufferAddresses, "SPV_KHR_physical_storage_buffer");
    Id& block = m_blocks[element];
    if (block == 0) {
        const Id array = declare(OpTypeRuntimeArray, 0, {element});
        const Id whole = declare(OpTypeStruct, 0, {array});
        decorate(array, DecorationArrayStride, {stride});
        decorate(whole, DecorationBlock);
        m_decorations.push_back({OpMemberDecorate, 0, 0, {whole, 0, DecorationOffset, 0}});
        block = type(OpTypePointer, {physical, whole});
    }
    const Id address = value(OpCompositeConstruct, uintsType(2),
                             {word(std::uint32_t(m_address)), word(m_address >> 32)});
    return value(OpAccessChain, type(OpTypePointer, {physical, element}),
                 {value(OpBitcast, block, {address}), word(0), index});
}

Id Editor::countUp(Id index) {
    const bool hasVulkanModel =
        std::ranges::any_of(module.instructions, [](const Instruction& one) {
            return one.op == OpMemoryModel && one[1] == MemoryModelVulkan;
        });
    return value(OpAtomicIAdd, uintType(),
                 {placeIn(uintType(), 4, index),
                  word(hasVulkanModel ? ScopeQueueFamily : ScopeDevice), word(0), word(1)});
}

Id Editor::loadWord(Id index) {
    return value(OpLoad, uintType(), {placeIn(uintType(), 4, index), MemoryAccessAlignedMask, 4});
}

void Editor::storeWord(Id index, Id value) {
    statement(OpStore, {placeIn(uintType(), 4, index), value, MemoryAccessAlignedMask, 4});
}

void Editor::storeRow(Id index, std::span<const Id> values) {
    Words four(values.begin(), values.end());
    four.resize(4, word(0));
    const Id row = value(OpCompositeConstruct, uintsType(4), four);
    statement(OpStore, {placeIn(uintsType(4), 16, index), row, MemoryAccessAlignedMask, 16});
}

// Only the one entry point stays, and `start` takes its place.
void Editor::rewrite(Instruction one, Id start, Code& into) const {
    const Instruction& entry = module.entry();
    const bool isMode = one.op == OpExecutionMode || one.op == OpExecutionModeId;
    if (one.op == OpMemoryModel && !m_blocks.empty())
        one.operands[0] = AddressingModelPhysicalStorageBuffer64;
    if ((one.op == OpEntryPoint && one.operands != entry.operands) ||
        (isMode && (one[0] != entry[1] || m_modes.contains(ExecutionMode(one[1])))))
        return;
    if (isMode)
        one.operands[0] = start;
    if (one.op != OpEntryPoint)
        return into.push_back(std::move(one));
    one.operands[1] = start;
    const auto listed = std::ptrdiff_t(2 + wordsOfText(entry.text(2)).size());
    for (const Id used : m_interface)
        if (std::count(one.operands.begin() + listed, one.operands.end(), used) == 0)
            one.operands.push_back(used);
    into.push_back(std::move(one));
    for (const auto& [mode, on] : m_modes)
        if (on)
            into.push_back({OpExecutionMode, 0, 0, {start, mode}});
}

Words Editor::finish() {
    const Id start =
        m_start.empty() && m_end.empty() ? module.entry()[1] : function({}, [&](auto&) {
            std::ranges::move(m_start, std::back_inserter(*m_code));
            call(module.entry()[1]);
            std::ranges::move(m_end, std::back_inserter(*m_code));
        });
    Code all = std::move(m_capabilities);
    const auto take = [&](Code& code) {
        std::ranges::move(std::exchange(code, {}), std::back_inserter(all));
    };
    for (std::size_t at = 0; at < module.instructions.size(); ++at) {
        const Instruction& one = module.instructions[at];
        if (one.op != OpCapability)
            take(m_extensions);
        if (!isPreamble(one.op))
            take(m_decorations);
        if (one.op == OpFunction)
            take(m_globals);
        if (const auto added = m_before.find(at); added != m_before.end())
            take(added->second);
        if (const auto other = m_instead.find(at); other != m_instead.end())
            take(other->second);
        else
            rewrite(one, start, all);
    }
    take(m_functions);
    Words words{MagicNumber, module.version, 0, m_bound, 0};
    for (const Instruction& one : all)
        encode(one, words);
    return words;
}

} // namespace stillframe::spirv
