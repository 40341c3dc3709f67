#include "player/shaders/glsl/front_end.h"

#include "player/shaders/glsl/dialects.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <glslang/Public/ResourceLimits.h>
#include <regex>
#include <sstream>

namespace stillframe::glsl {
namespace {

// The driver has accepted the shader, and its word counts.
constexpr auto lenient = EShMessages(EShMsgRelaxedErrors | EShMsgSuppressWarnings);

std::unique_ptr<glslang::TShader> newShader(Stage stage, const char* const* text) {
    [[maybe_unused]] static const bool started = glslang::InitializeProcess();
    constexpr std::array languages{EShLangVertex,   EShLangFragment,    EShLangCompute,
                                   EShLangGeometry, EShLangTessControl, EShLangTessEvaluation};
    auto shader = std::make_unique<glslang::TShader>(languages.at(std::size_t(stage)));
    shader->setStrings(text, 1);
    return shader;
}

// From a log such as "ERROR: 0:12: 'x' : undeclared identifier".
std::pair<std::uint32_t, std::string> firstError(const std::string& log) {
    constexpr std::string_view mark = "ERROR: 0:";
    const std::size_t at = log.find(mark);
    const std::size_t first = at == std::string::npos ? 0 : log.find(' ', at + mark.size()) + 1;
    std::string words = log.substr(first, log.find('\n', first) - first);
    words.erase(words.find_last_not_of(" .") + 1);
    return {at == std::string::npos ? 0 : std::strtoul(&log[at + mark.size()], nullptr, 10),
            "the parser, glslang, says " + words};
}

struct Prepared {
    std::string text;
    std::string versionLine;
    std::set<std::string> driverMacros; // names that a driver may define
};

Prepared prepareDirectives(const std::string& source) {
    Prepared prepared;
    std::istringstream lines(source);
    for (std::string line; std::getline(lines, line); prepared.text += line + '\n') {
        const std::size_t hash = line.find_first_not_of(" \t");
        if (hash == std::string::npos || line[hash] != '#')
            continue;
        const std::size_t comment = std::min({line.find("//"), line.find("/*"), line.size()});
        const Tokens words = split(line.substr(hash + 1, comment - hash - 1), 0);
        const std::string directive = words.empty() ? "" : words[0].text;
        if (directive == "version")
            prepared.versionLine = line.substr(0, comment);
        else if (directive == "line")
            line.erase(0, comment);
        else if (directive == "extension" && words.back().text == "require")
            line.replace(line.rfind("require", comment), 7, "enable"); // glslang may not know it
        else if (directive != "extension")
            for (const Token& word : words)
                if (word.text.starts_with("GL_") && word.text != "GL_ES")
                    prepared.driverMacros.insert(word.text);
    }
    return prepared;
}

// glslang lets nobody define or remove a name that starts with GL_.
std::string renameMacros(const Prepared& prepared) {
    if (prepared.driverMacros.empty())
        return prepared.text;
    const std::regex name(
        fmt::format(R"(\b({})\b(?!\s*:))", fmt::join(prepared.driverMacros, "|")));
    return std::regex_replace(prepared.text, name, "sf$1");
}

} // namespace

Tokens preprocess(const std::string& source, Stage stage, bool es, const MacroQuestion& isDefined) {
    const Prepared prepared = prepareDirectives(withPlainLineEnds(source));
    std::string preamble;
    for (const std::string& name : prepared.driverMacros)
        if (isDefined(prepared.versionLine, name))
            preamble += "#define sf" + name + " 1\n";
    const std::string renamed = renameMacros(prepared);
    const char* text = renamed.c_str();
    const auto shader = newShader(stage, &text);
    shader->setPreamble(preamble.c_str());
    glslang::TShader::ForbidIncluder includer;
    std::string output;
    const bool accepted =
        shader->preprocess(GetDefaultResources(), es ? 100 : 110, es ? EEsProfile : ENoProfile,
                           false, false, lenient, &output, includer);
    // It also fails, with no line, for a stage that only an extension gives to this version.
    if (const auto [line, cause] = firstError(shader->getInfoLog());
        !accepted && (line != 0 || output.empty()))
        throw Untraceable(line, cause);
    Tokens tokens = split(output, 1);
    // It writes a pragma's words without spaces between them.
    constexpr std::string_view standard = "#pragma STDGL";
    for (Token& token : tokens)
        if (token.text.starts_with(standard))
            token.text.insert(standard.size(), " ");
    joinUnsigned(tokens);
    pairBrackets(tokens);
    return tokens;
}

std::unique_ptr<glslang::TShader> parse(const Tokens& tokens, const std::vector<std::string>& lines,
                                        Stage stage, bool es, const Limits& limits) {
    TBuiltInResource resources = *GetDefaultResources();
    resources.maxDrawBuffers = limits.drawBuffers;
    resources.maxTextureCoords = limits.textureCoordinates;
    resources.maxClipPlanes = limits.clipPlanes;
    resources.maxLights = limits.lights;
    // The driver has checked these against its own.
    resources.maxAtomicCounterBindings = resources.maxCombinedTextureImageUnits = 1024;
    resources.maxComputeWorkGroupSizeX = resources.maxComputeWorkGroupSizeY =
        resources.maxComputeWorkGroupSizeZ = 65536;
    resources.minProgramTexelOffset = -64;
    resources.maxProgramTexelOffset = 63;
    std::string source;
    for (const std::string& line : lines)
        source += line + '\n';
    const char* text = source.c_str();
    auto shader = newShader(stage, &text);
    if (shader->parse(&resources, es ? 100 : 110, es ? EEsProfile : ENoProfile, false, false,
                      lenient))
        return shader;
    // Most extensions that glslang lacks are part of the newest version, with the same types.
    const auto ownError = firstError(shader->getInfoLog());
    shader = newShader(stage, &text);
    if (shader->parse(&resources, es ? 320 : 460, es ? EEsProfile : ECompatibilityProfile, true,
                      false, lenient))
        return shader;
    const auto [line, cause] = std::max(ownError, firstError(shader->getInfoLog()));
    throw Untraceable(line == 0 || line > tokens.size() ? 0 : tokens[line - 1].line, cause);
}

Type typeFrom(const glslang::TType& type) {
    if (type.isArray()) {
        const bool open = type.getQualifier().storage == glslang::EvqBuffer;
        const int length = type.isSizedArray() ? type.getOuterArraySize()
                           : open              ? 0
                                               : type.getImplicitArraySize();
        return {.kind = Type::Kind::Array,
                .length = std::size_t(length),
                .parts = {typeFrom(glslang::TType(type, 0))}};
    }
    if (type.isStruct()) {
        Type whole{.kind = Type::Kind::Struct, .tag = std::string(type.getTypeName())};
        for (const glslang::TTypeLoc& member : *type.getStruct())
            whole.parts.emplace_back(typeFrom(*member.type)).field = member.type->getFieldName();
        return whole;
    }
    constexpr std::array numeric{glslang::EbtBool,  glslang::EbtInt,    glslang::EbtUint,
                                 glslang::EbtFloat, glslang::EbtDouble, glslang::EbtInt64,
                                 glslang::EbtUint64};
    const auto* found = std::ranges::find(numeric, type.getBasicType());
    if (found == numeric.end())
        return {.tag = std::string(type.getBasicTypeString())};
    return {Type::Kind(found - numeric.begin()),
            std::size_t(type.isMatrix() ? type.getMatrixRows() : type.getVectorSize()),
            std::size_t(type.isMatrix() ? type.getMatrixCols() : 1)};
}

Variable::Storage storageOf(const glslang::TQualifier& qualifier) {
    using Storage = Variable::Storage;
    if (qualifier.isPipeInput())
        return Storage::Input;
    if (qualifier.isPipeOutput())
        return Storage::Output;
    if (qualifier.storage == glslang::EvqUniform)
        return Storage::Uniform;
    if (qualifier.storage == glslang::EvqBuffer || qualifier.storage == glslang::EvqShared)
        return Storage::Memory;
    return qualifier.storage == glslang::EvqGlobal ? Storage::Global : Storage::Local;
}

} // namespace stillframe::glsl
