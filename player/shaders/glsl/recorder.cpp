#include "player/shaders/glsl/recorder.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::glsl {
namespace {

// Every function has a result, so that it can stand in any expression. A `$` is the precision.
constexpr const char* common = R"(
layout(std430, binding = {binding}) buffer SfRecord {{
    $uint sfWanted[3]; $uint sfRoom; $uint sfClaimed; $uint sfLength; $uint sfEnding;
    $uint sfWords[];
}};
bool sfOn = false;
$uint sfAt = 0u;
$uvec3 sfId($vec2 pixel) {{ return {id}; }})";

// Only the wanted invocation stores, and only once if the driver runs it several times.
constexpr const char* tracing = R"(
$uint sfLast = {first}u - 1u;
bool sfIs($uint id, $uint wanted) {{ return wanted == id || wanted == 0xFFFFFFFFu; }}
bool sfStart($vec2 pixel) {{
    $uvec3 id = sfId(pixel);
    if (sfIs(id.x, sfWanted[0]) && sfIs(id.y, sfWanted[1]) && sfIs(id.z, sfWanted[2]))
        sfOn = atomicAdd(sfClaimed, 1u) == 0u;
    sfAt = {first}u;
    sfLast = sfRoom;
    return true;
}}
void sfWord($uint word) {{
    {store}
    sfAt = min(sfAt + 1u, sfLast);
}}
void sfFloat($float value) {{ sfWord(floatBitsToUint(value)); }}
void sfWide($uvec2 words) {{ sfWord(words.x); sfWord(words.y); }}
void sfDouble($uvec2 words) {{ sfWide(words); }}
bool sfSteps() {{ return true; }}
bool sfProbe($int probe) {{ sfWord(uint(probe)); return true; }}
bool sfEnd(bool discards) {{
    if (sfOn) {{ sfLength = sfAt; sfEnding = discards ? 2u : 1u; }}
    sfOn = sfOn && !discards;
    sfAt = 0u;
    return true;
}})";

// By the bits, since a compiler may take isnan() to be false.
constexpr const char* searching = R"(
$uvec3 sfSelf = uvec3(0u);
$uint sfFound = 0u;
bool sfStart($vec2 pixel) {{ sfSelf = sfId(pixel); return true; }}
void sfWord($uint word) {{}}
void sfWide($uvec2 words) {{}}
void sfCheck($uint bits, $uint exponent) {{
    sfFound = sfOn && sfFound == 0u && (bits & exponent) == exponent ? sfAt + 1u : sfFound;
}}
void sfFloat($float value) {{ sfCheck(floatBitsToUint(value), 0x7F800000u); }}
void sfDouble($uvec2 words) {{ sfCheck(words.y, 0x7FF00000u); }}
bool sfSteps() {{ sfOn = true; return true; }}
bool sfProbe($int probe) {{ sfAt = uint(probe); return true; }}
bool sfEnd(bool discards) {{
    if (sfOn && sfFound != 0u) {{
        $uint at = (sfFound - 1u) * {stride}u;
        if (atomicAdd(sfWords[at], 1u) == 0u) {{
            sfWords[at + 1u] = sfSelf.x; sfWords[at + 2u] = sfSelf.y; sfWords[at + 3u] = sfSelf.z;
        }}
    }}
    sfOn = false;
    return true;
}})";

constexpr const char* listing = R"(
bool sfStart($vec2 pixel) {{
    $uvec3 id = sfId(pixel);
    if (id.x == sfWanted[0]) {{
        $uint at = min(2u * atomicAdd(sfClaimed, 1u), sfRoom - 1u);
        sfWords[at] = id.y; sfWords[at + 1u] = id.z;
    }}
    return true;
}}
bool sfSteps() {{ return true; }}
bool sfProbe($int probe) {{ return true; }}
bool sfEnd(bool discards) {{ return true; }})";

constexpr std::array tasks{tracing, searching, listing};
constexpr std::array idsOfStages{"uvec3(gl_VertexID, gl_InstanceID, {})",
                                 "uvec3(pixel, 0u)",
                                 "gl_GlobalInvocationID",
                                 "uvec3(gl_PrimitiveIDIn, gl_InvocationID, 0)",
                                 "uvec3(gl_PrimitiveID, gl_InvocationID, 0)",
                                 "uvec3(uint(gl_PrimitiveID), floatBitsToUint(gl_TessCoord.yx))"};

bool is64Bit(const std::string& type) {
    return type.find("64") != std::string::npos;
}

const char* putScalarForm(const std::string& type) {
    if (type[0] == 'd')
        return "sfDouble(unpackDouble2x32({}));";
    if (is64Bit(type))
        return "sfWide(unpackUint2x32(uint64_t({})));";
    return type[0] == 'f' || type[0] == 'v' ? "sfFloat({});" : "sfWord(uint({}));";
}

std::string putFunction(const std::string& type) {
    const bool vector = type.find("vec") != std::string::npos;
    std::string body;
    // Not value[0]: Mesa 22 crashes on that index if it has made the vector a scalar.
    for (int at = 0; at < (vector ? type.back() - '0' : 1); ++at)
        body += fmt::format(fmt::runtime(putScalarForm(type)),
                            vector ? fmt::format("value.{}", "xyzw"[at]) : "value");
    return fmt::format("bool sfPut_{0}({1}{0} value) {{ {2} return true; }} ", type,
                       type[0] == 'b' ? "" : "$", body);
}

} // namespace

std::string Recorder::prototypes(const std::set<std::string>& types) const {
    std::string text = "bool sfStart(vec2); bool sfSteps(); bool sfProbe(int); bool sfEnd(bool); ";
    for (const std::string& type : types)
        text += fmt::format("bool sfPut_{0}({0}); ", type);
    return text;
}

std::string Recorder::definitions(const std::set<std::string>& types) const {
    const std::string id = fmt::format(fmt::runtime(idsOfStages.at(std::size_t(stage))),
                                       knowsDraw ? "gl_DrawIDARB" : "0");
    // A branch for each word takes a driver far longer to compile. It pays only where many
    // invocations run beside the wanted one.
    const char* store = stage == Stage::Fragment ? "sfWords[sfOn ? sfAt : sfLast] = word;"
                                                 : "if (sfOn) sfWords[sfAt] = word;";
    std::string text =
        fmt::format(fmt::runtime(std::string(common) + tasks.at(std::size_t(task))),
                    fmt::arg("binding", binding), fmt::arg("id", id), fmt::arg("store", store),
                    fmt::arg("first", firstStepWord), fmt::arg("stride", wordsPerFinding));
    // The stencil test then picks the one fragment that runs the shader.
    if (stage == Stage::Fragment && task == Task::Trace)
        text += "layout(early_fragment_tests) in; ";
    for (const std::string& type : types)
        text += putFunction(type);
    std::ranges::replace(text, '\n', ' ');
    const std::string precision = es ? "highp " : "";
    std::string line;
    for (const char letter : text)
        line += letter == '$' ? precision : std::string(1, letter);
    return line;
}

std::string Recorder::extensions(const std::set<std::string>& types) const {
    return std::string(knowsDraw ? "#extension GL_ARB_shader_draw_parameters : enable\n" : "") +
           (std::ranges::any_of(types, is64Bit) ? "#extension GL_ARB_gpu_shader_int64 : enable\n"
                                                : "");
}

} // namespace stillframe::glsl
