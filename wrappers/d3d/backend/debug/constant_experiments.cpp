// Changes one constant of the draw's shaders, in its buffer or its registers.
#include "player/debug/typed_values.h"
#include "wrappers/d3d/backend/debug/experiments.h"
#include "wrappers/d3d/backend/debug/typed_members.h"
#include "wrappers/d3d/backend/shaders/constants9.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/state/state11.h"
#include "wrappers/d3d/system/text.h"

namespace stillframe::d3d {
namespace {

// A name may follow its stage's or its block's, as in PS.c3
bool isWanted(const protocol::Experiment& experiment, protocol::StageId stage,
              const ShaderVariable& variable) {
    const std::string_view prefix = protocol::stageNames.at(std::size_t(stage));
    return experiment.name == variable.name ||
           experiment.name == concat(prefix, ".", variable.name) ||
           experiment.name == concat(variable.block, ".", variable.name);
}

// Whatever lies beyond the bytes is left out.
void storeValue(const protocol::Experiment& experiment, const ShaderVariable& variable,
                std::span<std::uint8_t> bank) {
    using Sort = player::ValueType::Kind;
    const std::map<char, Sort> sorts{{'b', Sort::Bool}, {'i', Sort::Signed}, {'u', Sort::Unsigned}};
    const std::size_t size = variable.kind == 'd' ? 8 : 4;
    const player::ValueType type{sorts.contains(variable.kind) ? sorts.at(variable.kind)
                                                               : Sort::Float,
                                 int(size * 8), variable.offsets.size()};
    const auto numbers = readValues(experiment, type, [](const std::string& word) {
        const std::string name = lowerCase(word);
        return name == "true" || name == "false" ? std::optional<double>(name == "true")
                                                 : std::nullopt;
    });
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        Word word = std::bit_cast<Word>(double(numbers[at]));
        if (size == 4)
            word = type.kind == Sort::Float ? toWord(float(numbers[at]))
                                            : Word(std::int64_t(numbers[at]));
        if (variable.offsets[at] + size <= bank.size())
            std::memcpy(&bank[variable.offsets[at]], &word, size);
    }
}

// What the shader declares; or, if it has no names, those registers.
std::vector<ShaderVariable>
variablesOf(ByteView code, const std::function<std::vector<ShaderVariable>()>& registers) {
    if (code.empty())
        return {};
    const ShaderNames& names = namesIn(code);
    return names.known ? names.variables : registers();
}

bool changeRegisters9(IDirect3DDevice9* device, protocol::StageId stage, ByteView code,
                      const protocol::Experiment& experiment, player::Undo& undo) {
    const auto registers = [&] {
        std::vector<ShaderVariable> all;
        for (const Bank9 bank : {FloatBank, IntegerBank, BooleanBank})
            std::ranges::move(registers9(stage, bank), std::back_inserter(all));
        return all;
    };
    for (const ShaderVariable& variable : variablesOf(code, registers)) {
        if (!isWanted(experiment, stage, variable))
            continue;
        const auto bank = Bank9(variable.bank);
        const Bytes before = readConstants9(device, stage, bank);
        Bytes after = before;
        storeValue(experiment, variable, after);
        writeConstants9(device, stage, bank, after);
        undo.add([=] { writeConstants9(device, stage, bank, before); });
        return true;
    }
    return false;
}

bool changeConstant9(Objects& objects, IDirect3DDevice9* device,
                     const protocol::Experiment& experiment, player::Undo& undo) {
    Com<IDirect3DVertexShader9> vertices;
    Com<IDirect3DPixelShader9> pixels;
    device->GetVertexShader(vertices.put());
    device->GetPixelShader(pixels.put());
    for (const D3DTRANSFORMSTATETYPE transform : shownTransforms9) {
        if (vertices ||
            !isNamed(wordText(typeNamed("D3DTRANSFORMSTATETYPE"), transform), experiment.name))
            continue;
        D3DMATRIX before{};
        D3DMATRIX after{};
        device->GetTransform(transform, &before);
        readValue(experiment, typeNamed("FLOAT"), 16, &after);
        device->SetTransform(transform, &after);
        undo.add([=] { device->SetTransform(transform, &before); });
        return true;
    }
    using enum protocol::StageId;
    const bool inVertices =
        changeRegisters9(device, VS, codeOf(objects, vertices), experiment, undo);
    return changeRegisters9(device, PS, codeOf(objects, pixels), experiment, undo) || inVertices;
}

bool changeBuffer11(Objects& objects, const StageState& stage,
                    const protocol::Experiment& experiment, player::Undo& undo) {
    const auto registers = [&] {
        std::vector<ShaderVariable> all;
        for (UINT slot = 0; slot < usedSlots(stage.constants); ++slot)
            for (UINT at = 0; stage.constants[slot] &&
                              at < openResource(stage.constants[slot])->shape().width / 16;
                 ++at)
                all.push_back(registerVariable(concat("cb", slot, "[", at, "]"), 'f', slot, at));
        return all;
    };
    for (const ShaderVariable& variable : variablesOf(codeOf(objects, stage.shader), registers)) {
        if (!isWanted(experiment, stage.methods->stage, variable) ||
            variable.bank >= stage.constants.size())
            continue;
        const std::shared_ptr<Resource> buffer = openResource(stage.constants[variable.bank]);
        const std::optional<Bytes> before = buffer ? buffer->contents(0) : std::nullopt;
        if (!before)
            continue;
        Bytes after = *before;
        storeValue(experiment, variable,
                   std::span(after).subspan(std::min<std::size_t>(
                       stage.firstConstants[variable.bank] * 16ULL, after.size())));
        if (!buffer->replace(0, after))
            continue;
        undo.add([buffer, bytes = *before] { buffer->replace(0, bytes); });
        return true;
    }
    return false;
}

} // namespace

bool changeConstant(Objects& objects, IUnknown* device, const protocol::Experiment& experiment,
                    player::Undo& undo) {
    const auto context = contextOf(device);
    if (!context)
        return changeConstant9(objects, as<IDirect3DDevice9>(device), experiment, undo);
    bool found = false;
    for (const State11 state(context); const StageState& stage : state.stages)
        found |= changeBuffer11(objects, stage, experiment, undo);
    return found;
}

} // namespace stillframe::d3d
