#include "wrappers/d3d/backend/shaders/tokens9.h"

#include "player/mesh_builder.h"
#include "wrappers/d3d/backend/shaders/shader_code.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/system/text.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

constexpr std::uint32_t isParameter = 0x80000000;
constexpr std::uint32_t placeBits = D3DSP_REGTYPE_MASK | D3DSP_REGTYPE_MASK2 | D3DSP_REGNUM_MASK;
constexpr std::uint32_t inputRegisters = 16;

constexpr std::uint32_t placeOf(std::uint32_t type, std::uint32_t number = 0) {
    return (type << D3DSP_REGTYPE_SHIFT & D3DSP_REGTYPE_MASK) |
           (type << D3DSP_REGTYPE_SHIFT2 & D3DSP_REGTYPE_MASK2) | number;
}

constexpr std::uint32_t registerType(std::uint32_t token) {
    return (token & D3DSP_REGTYPE_MASK) >> D3DSP_REGTYPE_SHIFT |
           (token & D3DSP_REGTYPE_MASK2) >> D3DSP_REGTYPE_SHIFT2;
}

// Outputs cannot be read, so such a parameter is always a destination.
constexpr bool namesOutput(std::uint32_t token) {
    return (token & isParameter) != 0 && registerType(token) >= D3DSPR_RASTOUT &&
           registerType(token) <= D3DSPR_OUTPUT;
}

constexpr std::uint32_t written(std::uint32_t place) {
    return isParameter | D3DSP_WRITEMASK_ALL | place;
}

// Before model 2, an instruction does not state its length.
void addOwn(Tokens& code, std::uint32_t opcode, const Tokens& parameters) {
    const std::size_t length = D3DSHADER_VERSION_MAJOR(code[0]) >= 2 ? parameters.size() : 0;
    code.push_back(opcode | std::uint32_t(length) << D3DSI_INSTLENGTH_SHIFT);
    code.insert(code.end(), parameters.begin(), parameters.end());
}

void addDeclaration(Tokens& code, std::uint32_t usage, std::uint32_t index, std::uint32_t place) {
    addOwn(code, D3DSIO_DCL,
           {isParameter | usage | index << D3DSP_DCL_USAGEINDEX_SHIFT, written(place)});
}

void addMove(Tokens& code, std::uint32_t to, std::uint32_t from) {
    addOwn(code, D3DSIO_MOV, {written(to), isParameter | D3DSP_NOSWIZZLE | from});
}

// Each with its parameters. Comments are left out.
std::vector<Tokens> instructionsOf(ByteView code) {
    const auto token = [&](std::size_t at) { return storedAt<std::uint32_t>(code, at * 4); };
    std::vector<Tokens> all;
    for (std::size_t at = 1; at < code.size() / 4 && token(at) != D3DSIO_END;) {
        const std::uint32_t first = token(at++);
        const std::uint32_t opcode = first & D3DSI_OPCODE_MASK;
        if (opcode == D3DSIO_COMMENT) {
            at += (first & D3DSI_COMMENTSIZE_MASK) >> D3DSI_COMMENTSIZE_SHIFT;
            continue;
        }
        std::size_t length = (first & D3DSI_INSTLENGTH_MASK) >> D3DSI_INSTLENGTH_SHIFT;
        if (D3DSHADER_VERSION_MAJOR(token(0)) < 2) {
            for (length = 0; (token(at + length) & isParameter) != 0;)
                ++length;
            length = opcode == D3DSIO_DEF ? 5 : length;
        }
        for (all.push_back({first}); length > 0; --length)
            all.back().push_back(token(at++));
    }
    return all;
}

Tokens startPixelCode(std::uint32_t vertexModel) {
    return {std::uint32_t(D3DPS_VERSION(std::clamp(vertexModel, 2U, 3U), 0))};
}

} // namespace

std::string usageName(std::uint32_t usage, std::uint32_t index) {
    const std::string name = wordText(typeNamed("D3DDECLUSAGE"), usage);
    return concat(name.substr(name.find('_') + 1), index);
}

bool decidesFragments9(ByteView pixelCode) {
    return std::ranges::any_of(instructionsOf(pixelCode), [](const Tokens& instruction) {
        const std::uint32_t opcode = instruction[0] & D3DSI_OPCODE_MASK;
        return opcode == D3DSIO_TEXKILL || opcode == D3DSIO_TEXDEPTH ||
               opcode == D3DSIO_TEXM3x2DEPTH ||
               (instruction.size() > 1 && registerType(instruction[1]) == D3DSPR_DEPTHOUT);
    });
}

VertexShader9::VertexShader9(ByteView code) : m_version(storedAt<std::uint32_t>(code, 0)) {
    for (Tokens& instruction : instructionsOf(code))
        addInstruction(std::move(instruction));
    std::ranges::stable_sort(m_outputs, {}, [](const Value9& one) {
        return one.usage != D3DDECLUSAGE_POSITION || one.index != 0;
    });
    const auto isTaken = [&](const Value9& one) {
        return one.usage == m_spare.usage && one.index == m_spare.index;
    };
    while (std::ranges::any_of(m_inputs, isTaken))
        ++m_spare.index;
    for (m_spare.place = placeOf(D3DSPR_INPUT);
         std::ranges::count(m_inputs, m_spare.place, &Value9::place) != 0;)
        ++m_spare.place;
    if (m_inputs.size() >= inputRegisters)
        throw player::NoMesh("the vertex shader takes all 16 inputs, and showing its outputs needs "
                             "one more. Ask for stage=input.");
    if (m_outputs.empty() || m_outputs[0].usage != D3DDECLUSAGE_POSITION)
        throw player::NoMesh("the vertex shader writes no position. Ask for stage=input.");
}

void VertexShader9::addInstruction(Tokens instruction) {
    const std::uint32_t opcode = instruction[0] & D3DSI_OPCODE_MASK;
    if (opcode == D3DSIO_DCL && instruction.size() == 3) {
        const Value9 value{std::uint32_t(instruction[1] & D3DSP_DCL_USAGE_MASK),
                           std::uint32_t(instruction[1] & D3DSP_DCL_USAGEINDEX_MASK) >>
                               D3DSP_DCL_USAGEINDEX_SHIFT,
                           instruction[2] & placeBits, instruction[2] >> 16 & 15};
        if (namesOutput(instruction[2]))
            return m_outputs.push_back(value);
        if (registerType(instruction[2]) == D3DSPR_INPUT)
            m_inputs.push_back(value);
    }
    const bool declares = opcode == D3DSIO_DCL || opcode == D3DSIO_DEF || opcode == D3DSIO_DEFI ||
                          opcode == D3DSIO_DEFB;
    if (!declares && instruction.size() > 1 && namesOutput(instruction[1]))
        noteOutput(instruction[1]);
    std::ranges::copy(instruction, std::back_inserter(declares ? m_declarations : m_instructions));
}

// Before model 3, outputs are not declared.
void VertexShader9::noteOutput(std::uint32_t token) {
    if ((token & D3DSHADER_ADDRMODE_RELATIVE) != 0)
        throw player::NoMesh("the vertex shader chooses its outputs by an index, so they cannot be "
                             "told apart. Ask for stage=input.");
    if (model() >= 3)
        return;
    constexpr std::uint32_t rasterized[] = {D3DDECLUSAGE_POSITION, D3DDECLUSAGE_FOG,
                                            D3DDECLUSAGE_PSIZE};
    const std::uint32_t number = token & D3DSP_REGNUM_MASK;
    Value9 value{D3DDECLUSAGE_TEXCOORD, number, token & placeBits, token >> 16 & 15};
    if (registerType(token) == D3DSPR_RASTOUT)
        value = {rasterized[number % 3], 0, value.place, number == 0 ? 15U : 1U};
    if (registerType(token) == D3DSPR_ATTROUT)
        value = {D3DDECLUSAGE_COLOR, number, value.place, value.mask, true};
    const auto known = std::ranges::find(m_outputs, value.place, &Value9::place);
    if (known != m_outputs.end())
        known->mask |= value.mask;
    else
        m_outputs.push_back(value);
}

Tokens VertexShader9::showing(const Value9& output) const {
    const bool declared = model() >= 3;
    const std::uint32_t position = placeOf(declared ? D3DSPR_OUTPUT : D3DSPR_RASTOUT);
    const std::uint32_t shown = placeOf(D3DSPR_OUTPUT, declared ? 1 : 0);
    const std::uint32_t unwanted = shown + 1;
    Tokens code{m_version};
    code.insert(code.end(), m_declarations.begin(), m_declarations.end());
    addDeclaration(code, m_spare.usage, m_spare.index, m_spare.place);
    if (declared) {
        addDeclaration(code, D3DDECLUSAGE_POSITION, 0, position);
        addDeclaration(code, D3DDECLUSAGE_TEXCOORD, 0, shown);
        addDeclaration(code, D3DDECLUSAGE_TEXCOORD, 1, unwanted);
    }
    // Each component that is declared must be written.
    for (const std::uint32_t place : {position, shown, unwanted})
        addMove(code, place, m_spare.place);
    for (const std::uint32_t token : m_instructions)
        code.push_back(namesOutput(token)
                           ? (token & ~placeBits) |
                                 ((token & placeBits) == output.place ? shown : unwanted)
                           : token);
    code.push_back(D3DSIO_END);
    return code;
}

Tokens whitePixelCode9(std::uint32_t vertexModel) {
    constexpr auto one = std::bit_cast<std::uint32_t>(1.0F);
    Tokens code = startPixelCode(vertexModel);
    addOwn(code, D3DSIO_DEF, {written(placeOf(D3DSPR_CONST)), one, one, one, one});
    addMove(code, placeOf(D3DSPR_COLOROUT), placeOf(D3DSPR_CONST));
    code.push_back(D3DSIO_END);
    return code;
}

Tokens passingPixelCode9(std::uint32_t vertexModel) {
    const bool declared = vertexModel >= 3;
    const std::uint32_t input = placeOf(declared ? D3DSPR_INPUT : D3DSPR_TEXTURE);
    Tokens code = startPixelCode(vertexModel);
    addDeclaration(code, declared ? D3DDECLUSAGE_TEXCOORD : 0, 0, input);
    addMove(code, placeOf(D3DSPR_COLOROUT), input);
    code.push_back(D3DSIO_END);
    return code;
}

} // namespace stillframe::d3d
