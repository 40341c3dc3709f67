#include "player/shaders/glsl/es_upgrade.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>

namespace stillframe::glsl {
namespace {

// Keywords, reserved words and functions.
constexpr std::string_view newIn300 =
    " layout centroid smooth case uint uvec2 uvec3 uvec4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4"
    " mat4x2 mat4x3 mat4x4 coherent restrict readonly writeonly resource noperspective patch sample"
    " subroutine common partition active filter sinh cosh tanh asinh acosh atanh trunc round"
    " roundEven modf isnan isinf floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat"
    " packSnorm2x16 unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16 packHalf2x16 unpackHalf2x16"
    " outerProduct transpose determinant inverse texture textureSize textureProj textureLod"
    " textureOffset texelFetch texelFetchOffset textureProjOffset textureLodOffset textureProjLod"
    " textureProjLodOffset textureGrad textureGradOffset textureProjGrad textureProjGradOffset"
    " interpolateAtCentroid interpolateAtSample interpolateAtOffset gl_FragColor gl_FragData ";
constexpr std::string_view newSince300 =
    " buffer shared precise fma frexp ldexp packUnorm4x8 packSnorm4x8 unpackUnorm4x8"
    " unpackSnorm4x8 bitfieldExtract bitfieldInsert bitfieldReverse bitCount findLSB findMSB"
    " uaddCarry usubBorrow umulExtended imulExtended textureGather textureGatherOffset"
    " textureGatherOffsets imageSize imageLoad imageStore barrier memoryBarrier atomicAdd atomicMin"
    " atomicMax atomicAnd atomicOr atomicXor atomicExchange atomicCompSwap atomicCounter ";
// Extensions to 1.00 that later versions have built in.
constexpr std::string_view absorbed =
    " GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth GL_EXT_draw_buffers"
    " GL_NV_draw_buffers GL_OES_texture_3D GL_EXT_shadow_samplers GL_EXT_draw_instanced ";

bool isAmong(std::string_view words, const std::string& word) {
    return words.find(' ' + word + ' ') != std::string_view::npos;
}

std::string upgradedWord(const std::string& word, int oldVersion) {
    // In 3.00, `shared` is a layout.
    const bool taken = oldVersion == 100 ? isAmong(newIn300, word) || isAmong(newSince300, word)
                                         : isAmong(newSince300, word) && word != "shared";
    return taken ? std::string(renamingPrefix) + word : word;
}

std::string modernWord(const std::string& word, Stage stage) {
    static const std::map<std::string, std::string> words{
        {"attribute", "in"},
        {"texture2D", "texture"},
        {"texture3D", "texture"},
        {"textureCube", "texture"},
        {"shadow2DEXT", "texture"},
        {"texture2DProj", "textureProj"},
        {"texture3DProj", "textureProj"},
        {"shadow2DProjEXT", "textureProj"},
        {"texture2DLod", "textureLod"},
        {"texture3DLod", "textureLod"},
        {"textureCubeLod", "textureLod"},
        {"texture2DLodEXT", "textureLod"},
        {"textureCubeLodEXT", "textureLod"},
        {"texture2DProjLod", "textureProjLod"},
        {"texture3DProjLod", "textureProjLod"},
        {"texture2DProjLodEXT", "textureProjLod"},
        {"texture2DGradEXT", "textureGrad"},
        {"textureCubeGradEXT", "textureGrad"},
        {"texture2DProjGradEXT", "textureProjGrad"},
        {"gl_FragDepthEXT", "gl_FragDepth"},
        {"gl_InstanceIDEXT", "gl_InstanceID"},
    };
    if (word == "varying")
        return stage == Stage::Vertex ? "out" : "in";
    const auto found = words.find(word);
    return found == words.end() ? upgradedWord(word, 100) : found->second;
}

// In 1.00, a fragment shader repeats what the vertex shader has made invariant; later it may not.
void dropInvariance(Tokens& tokens) {
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at)
        if (tokens[at].text == "invariant")
            tokens.erase(tokens.begin() + std::ptrdiff_t(at),
                         tokens.begin() +
                             std::ptrdiff_t(at + (tokens[at + 2].text == ";" ? 3 : 1)));
}

void declareOutputs(Tokens& tokens, int drawBuffers) {
    const auto has = [&](const std::string& name) {
        return std::ranges::count(tokens, std::string(renamingPrefix) + name, &Token::text) != 0;
    };
    const std::size_t first = firstAfterDirectives(tokens);
    if (!has("gl_FragColor") && !has("gl_FragData"))
        return;
    const Tokens added =
        split(fmt::format("layout(location = 0) out mediump vec4 {}{};", renamingPrefix,
                          has("gl_FragColor") ? "gl_FragColor"
                                              : fmt::format("gl_FragData[{}]", drawBuffers)),
              tokens[first].line);
    tokens.insert(tokens.begin() + std::ptrdiff_t(first), added.begin(), added.end());
}

} // namespace

Tokens upgradeEs(Tokens tokens, Stage stage, int version, int drawBuffers) {
    const int old = versionOf(tokens, true);
    if (tokens.empty() || !tokens[0].text.starts_with("#version"))
        tokens.insert(tokens.begin(), Token{});
    tokens[0].text = fmt::format("#version {} es", version);
    std::erase_if(tokens, [&](const Token& token) {
        return old == 100 && token.text.starts_with("#extension") &&
               isAmong(absorbed, split(token.text.substr(1), 0).at(1).text);
    });
    for (Token& token : tokens) {
        if (token.isName())
            token.text = old == 100 ? modernWord(token.text, stage) : upgradedWord(token.text, old);
        else if (token.text.starts_with("#extension GL_OES_EGL_image_external :"))
            token.text = "#extension GL_OES_EGL_image_external_essl3 : enable";
    }
    if (old == 100 && stage == Stage::Fragment) {
        dropInvariance(tokens);
        declareOutputs(tokens, drawBuffers);
    }
    pairBrackets(tokens);
    return tokens;
}

std::string upgradedName(const std::string& path, int oldVersion) {
    std::string upgraded;
    for (const Token& token : split(path, 0))
        upgraded += upgradedWord(token.text, oldVersion);
    return upgraded;
}

} // namespace stillframe::glsl
