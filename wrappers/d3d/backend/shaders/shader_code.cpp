#include "wrappers/d3d/backend/shaders/shader_code.h"

#include "player/player_loop.h"
#include "wrappers/d3d/replay/devices.h"

#include <d3dcompiler.h>

#include <sstream>

namespace stillframe::d3d {
namespace {

constexpr const char* compilerLibrary = "d3dcompiler_47.dll";

std::string textOfBlob(ID3DBlob* blob) {
    if (blob == nullptr)
        return "";
    const auto* text = static_cast<const char*>(blob->GetBufferPointer());
    return {text, strnlen(text, blob->GetBufferSize())};
}

} // namespace

ByteView codeOf(const Object& shader) {
    if (shader.substitute)
        return shader.substituteCode;
    const Call& call = *shader.creation;
    const std::size_t itemSize = types()[call.method->parameters[0].type].size;
    return {fromWord<const std::uint8_t*>(call.arguments[1]), call.counts[1] * itemSize};
}

ByteView codeOf(Objects& objects, IUnknown* shader) {
    const Object* object = objects.find(objects.refOf(shader));
    return object != nullptr ? codeOf(*object) : ByteView();
}

bool isContainer(ByteView code) {
    return code.size() >= 4 && std::memcmp(code.data(), "DXBC", 4) == 0;
}

bool isAssembly(const std::string& source) {
    std::istringstream lines(source);
    for (std::string word, rest; lines >> word; std::getline(lines, rest))
        if (!word.starts_with("//") && !word.starts_with(';'))
            return word.size() > 3 && (word.starts_with("vs") || word.starts_with("ps")) &&
                   (word[2] == '_' || word[2] == '.') && std::isdigit(word[3]) != 0;
    return false;
}

std::string shaderModelOf(ByteView code) {
    if (!isContainer(code))
        return code.size() >= 4 && code[1] == 3 ? "3_0" : "2_0";
    const std::string_view bytes(reinterpret_cast<const char*>(code.data()), code.size());
    const std::size_t at = std::min(bytes.find("SHDR"), bytes.find("SHEX"));
    // The chunk's name and size come before its version.
    return at < code.size() && at + 8 < code.size()
               ? concat(code[at + 8] >> 4, "_", code[at + 8] & 15)
               : "4_0";
}

std::string disassemble(ByteView code) {
    player::reportActivity("D3DDisassemble");
    Com<ID3DBlob> text;
    systemFunction<decltype(D3DDisassemble)>(compilerLibrary, "D3DDisassemble")(
        code.data(), code.size(), 0, nullptr, text.put());
    if (!text)
        throw player::BadRequest("This system's d3dcompiler_47.dll cannot disassemble the shader.");
    return textOfBlob(text);
}

Bytes compileShader(const std::string& source, const std::string& profile) {
    using Assemble = HRESULT WINAPI(const void*, SIZE_T, const char*, void*, void*, UINT,
                                    ID3DBlob**, ID3DBlob**);
    player::reportActivity("compiling a shader");
    Com<ID3DBlob> code;
    Com<ID3DBlob> log;
    if (isAssembly(source))
        systemFunction<Assemble>(compilerLibrary, "D3DAssemble")(
            source.data(), source.size(), "shader", nullptr, nullptr, 0, code.put(), log.put());
    else
        systemFunction<decltype(D3DCompile)>(compilerLibrary, "D3DCompile")(
            source.data(), source.size(), "shader", nullptr, nullptr, "main", profile.c_str(), 0, 0,
            code.put(), log.put());
    if (!code)
        throw player::BadRequest(concat("the shader does not compile as ", profile,
                                        ", so the old one stays. Give HLSL with a function `main`, "
                                        "or for Direct3D 9 assembly.\n",
                                        textOfBlob(log)));
    const auto* first = static_cast<const std::uint8_t*>(code->GetBufferPointer());
    return {first, first + code->GetBufferSize()};
}

} // namespace stillframe::d3d
