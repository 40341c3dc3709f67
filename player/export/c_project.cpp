#include "player/export/c_project.h"

#include "base/c_text.h"
#include "player/player_loop.h"
#include "protocol/link/driver_variables.h"

#include <cmath>
#include <fmt/format.h>
#include <utility>

namespace stillframe::player {
namespace {

using base::ByteView;

constexpr std::size_t mostBytesInLine = 2048;
constexpr std::ptrdiff_t mostValuesInLine = 128; // bytes that are not 0
constexpr std::size_t longestPattern = 48;       // a multiple of any texel's size
// A compiler's time, and the stack that literals take, grow with a function.
constexpr std::size_t statementsInAPart = 500;

constexpr std::string_view commonSupport =
#include "player/export/support.inc"
    ;

protocol::Parcel textFile(std::string path, std::string_view text) {
    return {.path = std::move(path), .bytes = {text.begin(), text.end()}};
}

// Vertices and uniforms mostly are. Empty if these are not.
std::vector<std::string> floatsIn(ByteView bytes) {
    std::vector<std::string> items;
    for (std::size_t at = 0; bytes.size() % sizeof(float) == 0 && at < bytes.size();
         at += sizeof(float)) {
        float value = 0;
        std::memcpy(&value, &bytes[at], sizeof value);
        if (value != 0 && !(std::abs(value) > 1e-9F && std::abs(value) < 1e9F))
            return {};
        items.push_back(base::cNumber(value));
    }
    return items;
}

// Runs of zeros are left out.
std::string arrayLiteral(std::string_view type, const std::vector<std::string>& items) {
    constexpr std::size_t longestWritten = 3;
    std::vector<std::string> written;
    std::size_t next = 0;
    for (std::size_t at = 0; at < items.size(); ++at) {
        if (items[at] == "0" || items[at] == "0.0f")
            continue;
        const bool jumps = at - next > longestWritten;
        written.resize(written.size() + (jumps ? 0 : at - next), "0");
        written.push_back(jumps ? fmt::format("[{}] = {}", at, items[at]) : items[at]);
        next = at + 1;
    }
    return fmt::format("(const {}[{}]){{{}}}", type, items.size(),
                       written.empty() ? "0" : fmt::to_string(fmt::join(written, ", ")));
}

// 0 if the bytes do not repeat.
std::size_t periodOf(ByteView bytes) {
    for (std::size_t period = 1; period <= std::min(longestPattern, bytes.size() / 4); ++period)
        if (std::memcmp(bytes.data(), &bytes[period], bytes.size() - period) == 0)
            return period;
    return 0;
}

// Empty unless the paragraph defines a function, or a macro like one.
std::string_view functionOf(std::string_view paragraph) {
    constexpr std::string_view macro = "#define";
    const std::size_t start = paragraph.starts_with("static ") || paragraph.starts_with(macro)
                                  ? 0
                                  : paragraph.find("\nstatic ");
    const std::size_t bracket = paragraph.find_first_of("(;", start);
    if (bracket == paragraph.npos || paragraph[bracket] != '(')
        return {};
    const std::size_t first = paragraph.find_last_of(" *", bracket) + 1;
    return paragraph.substr(first, bracket - first);
}

// A function comes after those that it calls, so one pass from the end finds all.
std::string neededParagraphs(std::string_view support, Identifiers& used) {
    std::string needed;
    while (!support.empty()) {
        const std::size_t gap = support.rfind("\n\n", support.size() - 2);
        const std::size_t start = gap == support.npos ? 0 : gap + 2;
        const std::string_view paragraph = support.substr(start);
        if (const std::string_view name = functionOf(paragraph);
            name.empty() || used.contains(name)) {
            addIdentifiers(paragraph, used);
            needed.insert(0, '\n' + std::string(paragraph));
        }
        support = support.substr(0, start == 0 ? 0 : start - 1);
    }
    return needed;
}

} // namespace

CProject::CProject(protocol::CaptureInfo info, Platform platform)
    : m_info(std::move(info)), m_platform(std::move(platform)) {
    Identifiers taken;
    addIdentifiers(commonSupport, taken);
    addIdentifiers(m_platform.support, taken);
    for (const std::string& name : taken)
        m_names[name] = 1;
    declare("const char", "*frame_data");
}

std::string CProject::unique(const std::string& name) {
    for (std::string tried = name;; tried = fmt::format("{}_{}", name, ++m_names[name]))
        if (m_names.try_emplace(tried, 1).second)
            return tried;
}

std::string CProject::newName(std::string_view kind, std::string_view label, std::uint64_t number) {
    const std::string words = base::cWords(label);
    return unique(
        fmt::format("{}_{}", base::cWords(kind), words.empty() ? std::to_string(number) : words));
}

void CProject::declare(const std::string& type, const std::string& name) {
    m_variables[type].push_back(name);
}

void CProject::beginFunction(std::string name, std::string_view title) {
    m_partedName = name;
    m_functions.push_back({std::move(name), std::string(title)});
}

void CProject::add(std::string statement) {
    addIfUsed("", std::move(statement));
}

void CProject::addIfUsed(std::string variable, std::string statement) {
    reportActivity("writing C");
    m_functions.back().statements.push_back({std::move(statement), std::move(variable)});
}

void CProject::comment(std::string_view text) {
    add(base::cComment(text));
}

void CProject::mayPart() {
    if (m_functions.back().statements.size() >= statementsInAPart)
        m_functions.push_back({unique(m_partedName + "_more")});
}

std::string CProject::data(ByteView bytes, const std::string& name, Contents contents) {
    if (bytes.empty())
        return "\"\"";
    const bool isSmall = bytes.size() <= mostBytesInLine &&
                         std::ssize(bytes) - std::ranges::count(bytes, 0) <= mostValuesInLine;
    const std::vector<std::string> floats =
        isSmall && contents == Contents::Any ? floatsIn(bytes) : std::vector<std::string>();
    if (!floats.empty())
        return arrayLiteral("float", floats);
    if (const std::size_t period = periodOf(bytes))
        return fmt::format("FLAT(\"\\x{:02x}\", {})", fmt::join(bytes.first(period), "\\x"),
                           bytes.size());
    if (isSmall) {
        std::vector<std::string> items(bytes.size());
        std::ranges::transform(bytes, items.begin(), [](int byte) { return std::to_string(byte); });
        return arrayLiteral("uint8_t", items);
    }
    if (!name.empty())
        return loaded(addFile("data/" + name, "bin", bytes));
    const auto [known, isNew] =
        m_offsets.try_emplace(protocol::contentKeyOf(bytes), m_shared.size());
    if (isNew) {
        m_shared.insert(m_shared.end(), bytes.begin(), bytes.end());
        m_shared.resize((m_shared.size() + 15) / 16 * 16);
    }
    return fmt::format("frame_data + {}", known->second);
}

std::string CProject::addFile(const std::string& stem, const std::string& extension,
                              ByteView bytes) {
    std::string& path = m_paths[protocol::contentKeyOf(bytes)];
    if (path.empty()) {
        const unsigned turn = ++m_names[stem + '.' + extension];
        path = fmt::format("{}{}.{}", stem, turn == 1 ? "" : fmt::format(".{}", turn), extension);
        m_files.push_back({.path = path, .bytes = {bytes.begin(), bytes.end()}});
    }
    return path;
}

std::string CProject::includedWords(const std::string& owner, const std::string& path) {
    std::string& name = m_included[path];
    return name.empty() ? name = unique(owner + "_code") : name;
}

std::string CProject::loaded(const std::string& path) {
    return fmt::format("load({})", base::cString(path));
}

void CProject::omit(const std::string& sentence) {
    if (std::ranges::count(m_omissions, sentence) == 0)
        m_omissions.push_back(sentence);
}

std::string CProject::variables(const Identifiers& used) const {
    std::string text;
    for (const auto& [path, name] : m_included)
        if (used.contains(name))
            text +=
                fmt::format("static const uint32_t {}[] = {{\n#include \"{}\"\n}};\n", name, path);
    for (const auto& [type, names] : m_variables) {
        std::string line;
        for (const std::string& name : names) {
            if (!used.contains(std::string_view(name).substr(name.starts_with('*') ? 1 : 0)))
                continue;
            if (line.size() + name.size() > 97 && !line.empty())
                text += std::exchange(line, "") + ";\n";
            line.append(line.empty() ? "static " + type + ' ' : ", ").append(name);
        }
        text += line.empty() ? "" : line + ";\n";
    }
    return text;
}

std::string CProject::mainFunction(const std::string& calls) const {
    std::string text = "\nint main(int count, char **arguments) {\n"
                       "    program_path = arguments[0];\n"
                       "    picture_path = count > 1 ? arguments[1] : \"frame.ppm\";\n";
    for (const std::string& variable : m_info.environment)
        if (const std::size_t equals = variable.find('='); protocol::steersDriver(variable))
            text +=
                fmt::format("    setenv({}, {}, 0);\n", base::cString(variable.substr(0, equals)),
                            base::cString(variable.substr(equals + 1)));
    for (const std::string& sentence : m_omissions)
        text += fmt::format("    fputs({}, stderr);\n",
                            base::cString("Not exported: " + sentence + '\n'));
    if (!m_shared.empty())
        text += fmt::format("    frame_data = {};\n", loaded("data/frame.bin"));
    return text + calls + "    return 0;\n}\n";
}

std::string CProject::program(Identifiers& used) const {
    for (const Function& function : m_functions)
        for (const Statement& statement : function.statements)
            if (statement.onlyFor.empty())
                addIdentifiers(statement.code, used);
    std::string functions;
    std::string calls;
    for (const Function& function : m_functions) {
        reportActivity("writing C");
        std::string body;
        for (const Statement& statement : function.statements)
            if (statement.onlyFor.empty() || used.contains(statement.onlyFor))
                body += laidOut(statement.code, 4);
        if (body.empty())
            continue;
        functions +=
            fmt::format("\n{}static void {}(void) {{\n{}}}\n",
                        function.title.empty() ? "" : base::cComment(function.title) + '\n',
                        function.name, body);
        calls += fmt::format("    {}();\n", function.name);
    }
    functions += mainFunction(calls);
    addIdentifiers(functions, used);
    return fmt::format(
        "{}\n#include \"support.h\"\n\n{}{}",
        base::cComment(fmt::format("One frame of {}, captured on {} ({})", m_info.api,
                                   m_info.renderer, m_info.driverVersion)),
        variables(used), functions);
}

Exported CProject::finish() {
    Identifiers used;
    m_files.push_back(textFile("frame.c", program(used)));
    const std::string support =
        neededParagraphs(std::string(commonSupport) + '\n' + std::string(m_platform.support), used);
    m_files.push_back(textFile(
        "support.h", fmt::format("{}#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                                 "#include <string.h>\n{}{}",
                                 m_platform.headers, m_platform.declare(used), support)));
    m_files.push_back(
        textFile("Makefile", fmt::format("CFLAGS ?= -g -Wall\n"
                                         "frame: frame.c support.h $(wildcard shaders/*.inc)\n"
                                         "\t$(CC) $(CPPFLAGS) $(CFLAGS) -o $@ frame.c "
                                         "$(LDFLAGS) {}\n",
                                         m_platform.libraries)));
    if (!m_shared.empty())
        m_files.push_back({.path = "data/frame.bin", .bytes = std::move(m_shared)});
    return {std::move(m_files), m_omissions};
}

} // namespace stillframe::player
