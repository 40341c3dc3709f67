// The names in a shader: by reflection, or from Direct3D 9's constant table.
#include "wrappers/d3d/backend/shaders/shader_code.h"
#include "wrappers/d3d/replay/devices.h"

#include <d3d11shader.h>

#include <charconv>

namespace stillframe::d3d {
namespace {

constexpr UINT mostElements = 256;
constexpr std::uint32_t registerBytes = 16;

struct NumberType {
    UINT value; // Direct3D 9's constant table numbers its three alike
    const char* name;
    char kind;
};

// Those of minimum precision take 32 bits in a buffer, whatever the shader computes with.
constexpr NumberType numberTypes[] = {{D3D_SVT_BOOL, "bool", 'b'},
                                      {D3D_SVT_INT, "int", 'i'},
                                      {D3D_SVT_UINT, "uint", 'u'},
                                      {D3D_SVT_FLOAT, "float", 'f'},
                                      {D3D_SVT_DOUBLE, "double", 'd'},
                                      {D3D_SVT_MIN8FLOAT, "min8float", 'f'},
                                      {D3D_SVT_MIN10FLOAT, "min10float", 'f'},
                                      {D3D_SVT_MIN16FLOAT, "min16float", 'f'},
                                      {D3D_SVT_MIN12INT, "min12int", 'i'},
                                      {D3D_SVT_MIN16INT, "min16int", 'i'},
                                      {D3D_SVT_MIN16UINT, "min16uint", 'u'}};

// Null for a struct, a resource or an interface.
const NumberType* numberType(UINT value) {
    const auto* found = std::ranges::find(numberTypes, value, &NumberType::value);
    return found != std::end(numberTypes) ? found : nullptr;
}

UINT wholeRegisters(UINT bytes) {
    return (bytes + registerBytes - 1) / registerBytes * registerBytes;
}

std::string typeText(const char* base, UINT rows, UINT columns) {
    return rows > 1 ? concat(base, rows, "x", columns) : columns > 1 ? concat(base, columns) : base;
}

// Returns the size of the value. A matrix is listed as it lies in memory.
UINT addVariable(ShaderNames& names, ShaderVariable outer, ID3D11ShaderReflectionType* type,
                 UINT offset) {
    D3D11_SHADER_TYPE_DESC desc{};
    if (type == nullptr || FAILED(type->GetDesc(&desc)))
        return 0;
    const bool byColumn = desc.Class == D3D_SVC_MATRIX_COLUMNS;
    const UINT lines = std::min(byColumn ? desc.Columns : desc.Rows, 4U);
    const UINT length = std::min(byColumn ? desc.Rows : desc.Columns, 4U);
    if (const NumberType* number = numberType(desc.Type)) {
        outer.kind = number->kind;
        outer.type = typeText(number->name, desc.Rows, desc.Columns);
    } else if (desc.Members == 0) {
        return 0;
    }
    const UINT itemBytes = outer.kind == 'd' ? 8 : 4;
    const UINT lineBytes = wholeRegisters(length * itemBytes);
    UINT size = 0;
    UINT stride = 0;
    for (UINT element = 0; element < std::clamp(desc.Elements, 1U, mostElements); ++element) {
        ShaderVariable one = outer;
        one.name += desc.Elements > 0 ? concat("[", element, "]") : "";
        const UINT start = offset + element * stride;
        for (UINT at = 0; at < desc.Members; ++at) {
            ShaderVariable member = one;
            D3D11_SHADER_TYPE_DESC inner{};
            type->GetMemberTypeByIndex(at)->GetDesc(&inner);
            member.name += concat(".", type->GetMemberTypeName(at));
            if (const UINT own = addVariable(names, member, type->GetMemberTypeByIndex(at),
                                             start + inner.Offset))
                size = inner.Offset + own;
        }
        if (desc.Members == 0) {
            for (UINT at = 0; at < lines * length; ++at)
                one.offsets.push_back(start + at / length * lineBytes + at % length * itemBytes);
            size = (lines - 1) * lineBytes + length * itemBytes;
            names.variables.push_back(std::move(one));
        }
        stride = wholeRegisters(size);
    }
    return (std::max(desc.Elements, 1U) - 1) * stride + size;
}

char registerLetter(D3D_SHADER_INPUT_TYPE type) {
    if (type == D3D_SIT_CBUFFER || type == D3D_SIT_SAMPLER)
        return type == D3D_SIT_CBUFFER ? 'b' : 's';
    return type < D3D_SIT_UAV_RWTYPED || type == D3D_SIT_STRUCTURED || type == D3D_SIT_BYTEADDRESS
               ? 't'
               : 'u';
}

ShaderNames reflect(ByteView code) {
    constexpr GUID reflectionId{
        0x8d536ca1, 0x0cca, 0x4956, {0xa8, 0x37, 0x78, 0x69, 0x63, 0x75, 0x55, 0x84}};
    Com<ID3D11ShaderReflection> shader;
    systemFunction<HRESULT WINAPI(const void*, SIZE_T, const GUID&, void**)>(
        "d3dcompiler_47.dll", "D3DReflect")(code.data(), code.size(), reflectionId,
                                            shader.putVoid());
    D3D11_SHADER_DESC whole{};
    if (!shader || FAILED(shader->GetDesc(&whole)))
        return {};
    ShaderNames names{whole.Creator != nullptr};
    for (UINT index = 0; index < whole.BoundResources; ++index) {
        D3D11_SHADER_INPUT_BIND_DESC bound{};
        if (FAILED(shader->GetResourceBindingDesc(index, &bound)) || bound.Name == nullptr)
            continue;
        for (UINT at = 0; at < std::min(bound.BindCount, mostElements); ++at)
            names.slots[registerLetter(bound.Type) + concat(bound.BindPoint + at)] =
                bound.BindCount > 1 ? concat(bound.Name, "[", at, "]") : bound.Name;
        ID3D11ShaderReflectionConstantBuffer* block = shader->GetConstantBufferByName(bound.Name);
        D3D11_SHADER_BUFFER_DESC layout{};
        if (bound.Type != D3D_SIT_CBUFFER || FAILED(block->GetDesc(&layout)))
            continue;
        for (UINT at = 0; at < layout.Variables; ++at)
            if (D3D11_SHADER_VARIABLE_DESC one{};
                SUCCEEDED(block->GetVariableByIndex(at)->GetDesc(&one)))
                addVariable(names, {.block = bound.Name, .name = one.Name, .bank = bound.BindPoint},
                            block->GetVariableByIndex(at)->GetType(), one.StartOffset);
    }
    return names;
}

std::string numberText(char kind, ByteView bank, std::size_t offset) {
    std::array<char, 32> digits{};
    switch (kind) {
    case 'f':
        return floatText(storedAt<float>(bank, offset));
    case 'd':
        return {digits.data(),
                std::to_chars(digits.begin(), digits.end(), storedAt<double>(bank, offset)).ptr};
    case 'i':
        return concat(storedAt<std::int32_t>(bank, offset));
    case 'u':
        return concat(storedAt<std::uint32_t>(bank, offset));
    default:
        return storedAt<std::uint32_t>(bank, offset) != 0 ? "true" : "false";
    }
}

ShaderNames readConstantTable(ByteView code) {
    struct Entry {
        std::uint32_t name;
        std::uint16_t bank, first, registers, unused;
        std::uint32_t type, defaults;
    };
    struct Layout {
        std::uint16_t form, base, rows, columns, elements, members;
    };
    const std::string_view text(reinterpret_cast<const char*>(code.data()), code.size());
    const std::size_t mark = text.find("CTAB");
    if (mark == std::string_view::npos)
        return {};
    const ByteView table = code.subspan(mark + 4);
    ShaderNames names{true};
    for (UINT at = 0; at < std::min(storedAt<UINT>(table, 12), mostElements); ++at) {
        const auto entry = storedAt<Entry>(table, storedAt<UINT>(table, 16) + at * sizeof(Entry));
        const auto layout = storedAt<Layout>(table, entry.type);
        const std::string_view rest = text.substr(std::min(mark + 4 + entry.name, text.size()));
        ShaderVariable one{"", std::string(rest.substr(0, rest.find('\0'))), "", 'f', entry.bank};
        if (entry.bank > FloatBank) {
            names.slots[concat("s", entry.first)] = one.name;
            continue;
        }
        one.kind = "bif"[entry.bank];
        // An int or a bool may well lie in a float's register.
        const NumberType* declared = numberType(layout.base);
        one.type = declared ? typeText(declared->name, layout.rows, layout.columns) : "struct";
        one.type += layout.elements > 1 ? concat("[", layout.elements, "]") : "";
        const UINT across = layout.form == D3D_SVC_MATRIX_COLUMNS ? layout.rows : layout.columns;
        const UINT length = layout.members > 0 ? 4 : across;
        for (UINT line = entry.first; line < UINT(entry.first + entry.registers); ++line)
            for (UINT part = 0; part < (one.kind == 'b' ? 1 : std::min(length, 4U)); ++part)
                one.offsets.push_back(one.kind == 'b' ? line * 4 : line * registerBytes + part * 4);
        names.variables.push_back(std::move(one));
    }
    return names;
}

} // namespace

const ShaderNames& namesIn(ByteView code) {
    static std::map<Bytes, ShaderNames> known;
    Bytes key(code.begin(), code.end());
    if (const auto found = known.find(key); found != known.end())
        return found->second;
    return known[std::move(key)] = isContainer(code) ? reflect(code) : readConstantTable(code);
}

ShaderVariable registerVariable(std::string name, char kind, std::uint32_t bank,
                                std::uint32_t number) {
    const std::uint32_t at = number * registerBytes;
    if (kind == 'b')
        return {"", std::move(name), "bool", kind, bank, {number * 4}};
    return {"",
            std::move(name),
            kind == 'i' ? "int4" : "float4",
            kind,
            bank,
            {at, at + 4, at + 8, at + 12}};
}

std::string valueText(const ShaderVariable& variable, ByteView bank) {
    std::string text;
    for (const std::uint32_t offset : variable.offsets)
        append(text, numberText(variable.kind, bank, offset));
    return text;
}

} // namespace stillframe::d3d
