#include "player/shaders/glsl/recorder.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <span>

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
$uvec3 sfId($vec2 pixel) {{ return {id}; }}
bool sfIs($uint id, $uint wanted) {{ return wanted == id || wanted == 0xFFFFFFFFu; }}
bool sfIsWanted($uvec3 id) {{
    return sfIs(id.x, sfWanted[0]) && sfIs(id.y, sfWanted[1]) && sfIs(id.z, sfWanted[2]);
}})";

// Only the wanted invocation stores, and only once if the driver runs it several times.
constexpr const char* tracing = R"(
$uint sfLast = {first}u - 1u;
bool sfStart($vec2 pixel) {{
    if (sfIsWanted(sfId(pixel)))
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
bool sfProbe0($int probe) {{ sfWord(uint(probe)); return true; }}
bool sfEnd(bool discards) {{
    if (sfOn) {{ sfLength = sfAt; sfEnding = discards ? 2u : 1u; }}
    sfOn = sfOn && !discards;
    sfAt = 0u;
    return true;
}})";

// sfAt is the row to keep, from 1.
constexpr const char* tracingRows = R"(
$uint sfRow = 0u;
$int sfCell = 0;
bool sfHere = false;
{cells}
bool sfStart($vec2 pixel) {{
    sfOn = sfIsWanted(sfId(pixel));
    if (sfOn) sfAt = atomicAdd(sfClaimed, 1u) + 1u;
    sfRow = 0u;
    sfCell = {width};
    return true;
}}
bool sfSteps() {{ return true; }}
bool sfEnd(bool discards) {{
    if (sfOn) {{
        $uint at = min((sfAt - 1u) * ({width}u + 1u), sfRoom - {width}u);
        {storeCells}
        sfWords[at + {width}u] = sfRow;
        sfEnding = discards ? 2u : 1u;
    }}
    sfOn = false;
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
bool sfProbe0($int probe) {{ sfAt = uint(probe); return true; }}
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
bool sfProbe0($int probe) {{ return true; }}
bool sfEnd(bool discards) {{ return true; }})";

constexpr std::array tasks{tracing, searching, listing};
constexpr std::array idsOfStages{"uvec3(gl_VertexID, gl_InstanceID, {})",
                                 "uvec3(pixel, 0u)",
                                 "gl_GlobalInvocationID",
                                 "uvec3(gl_PrimitiveIDIn, gl_InvocationID, 0)",
                                 "uvec3(gl_PrimitiveID, gl_InvocationID, 0)",
                                 "uvec3(uint(gl_PrimitiveID), floatBitsToUint(gl_TessCoord.yx))"};

bool is64Bit(const Taker& taker) {
    return taker.type.find("64") != std::string::npos;
}

bool isFloat(const Taker& taker) {
    return taker.type[0] == 'f' || taker.type[0] == 'v';
}

// Not value[0]: Mesa 22 crashes on that index if it has made the vector a scalar.
std::vector<std::string> scalarsOf(const Taker& taker) {
    if (taker.type.find("vec") == std::string::npos)
        return {"value"};
    std::vector<std::string> scalars{"value.x", "value.y", "value.z", "value.w"};
    scalars.resize(taker.type.back() - '0');
    return scalars;
}

std::string bitsOfWide(const Taker& taker, const std::string& scalar) {
    return taker.type[0] == 'd' ? fmt::format("unpackDouble2x32({})", scalar)
                                : fmt::format("unpackUint2x32(uint64_t({}))", scalar);
}

std::string passingOn(const Taker& taker) {
    std::string body;
    for (const std::string& scalar : scalarsOf(taker)) {
        if (taker.type[0] == 'd' || is64Bit(taker))
            body += fmt::format("{}({});", taker.type[0] == 'd' ? "sfDouble" : "sfWide",
                                bitsOfWide(taker, scalar));
        else
            body += isFloat(taker) ? fmt::format("sfFloat({});", scalar)
                                   : fmt::format("sfWord(uint({}));", scalar);
    }
    return body;
}

// Four cells are one vector, since each call of mix() costs the compiler time.
std::string keepingInCells(const Taker& taker, std::uint32_t width) {
    const bool wide = !taker.type.empty() && (taker.type[0] == 'd' || is64Bit(taker));
    const bool floats = !taker.type.empty() && !wide && isFloat(taker);
    std::vector<std::string> parts;
    for (const std::string& scalar : scalarsOf(taker))
        for (const char* half : wide ? std::vector{".x", ".y"} : std::vector{""})
            parts.push_back(wide ? bitsOfWide(taker, scalar) + half : scalar);
    std::string body;
    std::uint32_t cell = taker.cell;
    for (std::span rest(parts); !rest.empty(); cell %= width) {
        const std::size_t count = std::min<std::size_t>(rest.size(), 4 - cell % 4);
        const auto typeOf = [&](const char* scalar, const char* vector) {
            return count == 1 ? std::string(scalar) : vector + std::to_string(count);
        };
        std::string bits =
            fmt::format("{}({})", floats ? typeOf("float", "vec") : typeOf("uint", "uvec"),
                        fmt::join(rest.first(count), ", "));
        if (taker.type.empty()) {
            body += fmt::format("sfRow += uint({} <= sfCell); sfHere = sfRow == sfAt;", cell);
            bits += " + 1u";
        } else if (cell == 0) {
            body += "sfHere = ++sfRow == sfAt;";
        }
        body += fmt::format("sfCells{0}.{1} = mix(sfCells{0}.{1}, {2}({3}), {4}(sfHere));",
                            cell / 4, std::string_view("xyzw").substr(cell % 4, count),
                            floats ? "floatBitsToUint" : "", bits, typeOf("bool", "bvec"));
        cell += count;
        rest = rest.subspan(count);
    }
    return body + fmt::format("sfCell = {};", (cell + width - 1) % width);
}

std::string typeTakenBy(const Taker& taker) {
    return taker.type.empty() ? "int" : taker.type;
}

} // namespace

std::string Taker::name() const {
    return type.empty() ? fmt::format("sfProbe{}", cell) : fmt::format("sfPut{}_{}", cell, type);
}

std::string Recorder::prototypes(const Takers& takers) const {
    std::string text = "bool sfStart(vec2); bool sfSteps(); bool sfEnd(bool); ";
    for (const Taker& taker : takers)
        text += fmt::format("bool {}({}); ", taker.name(), typeTakenBy(taker));
    return text;
}

std::string Recorder::definitions(const Takers& takers) const {
    const std::string id = fmt::format(fmt::runtime(idsOfStages.at(std::size_t(stage))),
                                       knowsDraw ? "gl_DrawIDARB" : "0");
    // A branch for each word takes a driver far longer to compile. It pays only where many
    // invocations run beside the wanted one.
    const char* store = stage == Stage::Fragment ? "sfWords[sfOn ? sfAt : sfLast] = word;"
                                                 : "if (sfOn) sfWords[sfAt] = word;";
    std::string cells;
    std::string storeCells;
    for (std::uint32_t cell = 0; cell < rowWidth; ++cell) {
        cells += cell % 4 == 0 ? fmt::format("$uvec4 sfCells{} = uvec4(0u);", cell / 4) : "";
        storeCells +=
            fmt::format("sfWords[at + {}u] = sfCells{}.{};", cell, cell / 4, "xyzw"[cell % 4]);
    }
    std::string text = fmt::format(
        fmt::runtime(std::string(common) +
                     (rowWidth != 0 ? tracingRows : tasks.at(std::size_t(task)))),
        fmt::arg("binding", binding), fmt::arg("id", id), fmt::arg("store", store),
        fmt::arg("first", firstStepWord), fmt::arg("stride", wordsPerFinding),
        fmt::arg("width", rowWidth), fmt::arg("cells", cells), fmt::arg("storeCells", storeCells));
    // The stencil test then picks the one fragment that runs the shader.
    if (stage == Stage::Fragment && task == Task::Trace)
        text += "layout(early_fragment_tests) in; ";
    for (const Taker& taker : takers)
        if (rowWidth != 0 || !taker.type.empty())
            text += fmt::format("bool {}({}{} value) {{ {} return true; }} ", taker.name(),
                                taker.type.starts_with('b') ? "" : "$", typeTakenBy(taker),
                                rowWidth != 0 ? keepingInCells(taker, rowWidth) : passingOn(taker));
    std::ranges::replace(text, '\n', ' ');
    const std::string precision = es ? "highp " : "";
    std::string line;
    for (const char letter : text)
        line += letter == '$' ? precision : std::string(1, letter);
    return line;
}

std::string Recorder::extensions(const Takers& takers) const {
    std::string text;
    for (const auto& [needed, name] :
         {std::pair(knowsDraw, "ARB_shader_draw_parameters"),
          {std::ranges::any_of(takers, is64Bit), "ARB_gpu_shader_int64"},
          {rowWidth != 0, "EXT_shader_integer_mix"}})
        text += needed ? fmt::format("#extension GL_{} : enable\n", name) : "";
    return text;
}

} // namespace stillframe::glsl
