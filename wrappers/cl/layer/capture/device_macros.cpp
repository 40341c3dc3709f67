// OpenCL has no query for a compiler's predefined macros, so a kernel of our own writes them out.
#include "wrappers/cl/layer/capture/reading.h"
#include "wrappers/cl/layer/capture/snapshot.h"

#include <algorithm>
#include <fmt/core.h>
#include <map>
#include <set>
#include <sstream>

namespace stillframe::cl {
namespace {

constexpr std::string_view wordLetters =
    "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

// The preprocessor's own, which cannot be asked about or defined anew.
constexpr std::string_view builtIn[] = {
    "defined",       "true",          "false",       "__LINE__",     "__FILE__",
    "__FILE_NAME__", "__BASE_FILE__", "__COUNTER__", "__DATE__",     "__TIME__",
    "__TIMESTAMP__", "__VA_ARGS__",   "__VA_OPT__",  "__FUNCTION__", "__INCLUDE_LEVEL__"};

using Names = std::vector<std::string>;

std::string spliced(std::string_view text) {
    std::string joined;
    for (const char letter : text) {
        if (letter == '\n' && joined.ends_with('\\'))
            joined.pop_back();
        else if (letter != '\r')
            joined += letter;
    }
    return joined;
}

// The length of the comment, literal, word or other letter that the text starts with.
std::size_t tokenLength(std::string_view text) {
    if (text.starts_with("//"))
        return std::min(text.find('\n'), text.size());
    if (text.starts_with("/*"))
        return std::min(text.find("*/", 2), text.size() - 2) + 2;
    if (text[0] != '"' && text[0] != '\'')
        return std::clamp<std::size_t>(text.find_first_not_of(wordLetters), 1, text.size());
    std::size_t end = 1;
    while (end < text.size() && text[end] != text[0] && text[end] != '\n')
        end += text[end] == '\\' ? 2 : 1;
    return std::min(end < text.size() && text[end] == text[0] ? end + 1 : end, text.size());
}

// Each line's identifiers and hash signs.
std::vector<Names> linesOf(std::string_view source) {
    const std::string text = spliced(source);
    std::vector<Names> lines(1);
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view token = rest.substr(0, tokenLength(rest));
        if (token == "\n")
            lines.emplace_back();
        else if (token == "#" || wordLetters.find(token[0], 10) != wordLetters.npos)
            lines.back().emplace_back(token);
        rest.remove_prefix(token.size());
    }
    return lines;
}

bool looksPredefined(const std::string& word) {
    return word.starts_with("__") &&
           std::ranges::none_of(word, [](char letter) { return letter >= 'a' && letter <= 'z'; });
}

// Each compiler numbers the CLK_ constants in its own way.
bool canBeCarriedOver(const std::string& word) {
    return word != "#" && std::ranges::count(builtIn, word) == 0 && !word.starts_with("__has_") &&
           !word.starts_with("__is_") && !word.starts_with("CLK_");
}

class MacroScanner {
public:
    void read(std::string_view source) {
        for (const Names& line : linesOf(source)) {
            std::ranges::copy_if(line, std::inserter(m_tested, m_tested.end()), looksPredefined);
            if (line.size() < 3 || line[0] != "#")
                continue;
            if (line[1] == "define")
                m_definitions.emplace(line[2], Names(line.begin() + 3, line.end()));
            else if (line[1] == "if" || line[1] == "elif")
                m_expressions.emplace_back(line.begin() + 2, line.end());
            else if (line[1].ends_with("ifdef") || line[1].ends_with("ifndef"))
                m_tested.insert(line[2]);
        }
    }

    std::set<std::string> finish() {
        while (!m_expressions.empty()) {
            const Names words = std::move(m_expressions.back());
            m_expressions.pop_back();
            m_tested.insert(words.begin(), words.end());
            for (std::size_t at = 0; at < words.size(); ++at) {
                if (at == 0 || words[at - 1] != "defined")
                    expand(words[at]);
            }
        }
        std::erase_if(m_tested, [](const std::string& word) { return !canBeCarriedOver(word); });
        return m_tested;
    }

private:
    void expand(const std::string& name) {
        while (auto definition = m_definitions.extract(name))
            m_expressions.push_back(std::move(definition.mapped()));
    }

    std::set<std::string> m_tested;
    std::multimap<std::string, Names> m_definitions;
    std::vector<Names> m_expressions;
};

// The names by which a source may ask its compiler what it is compiled for: those in conditions,
// those that they may expand to, and those spelled like __OPENCL_VERSION__.
std::set<std::string> testedMacros(const std::vector<SourceFile>& files, const Unit& unit) {
    MacroScanner scanner;
    for (const std::string& option : unit.options) {
        if (option.starts_with("-D"))
            scanner.read("#define " + option.substr(2));
    }
    std::set<std::uint32_t> seen{unit.file};
    for (std::vector<std::uint32_t> unread{unit.file}; !unread.empty();) {
        const SourceFile& file = files[unread.back()];
        unread.pop_back();
        scanner.read(file.text);
        for (const Include& include : file.includes) {
            if (seen.insert(include.file).second)
                unread.push_back(include.file);
        }
    }
    return scanner.finish();
}

constexpr std::size_t answerBytes = 64U << 10;

// It writes a line for each name: "-", or the value in the brackets that keep its commas together.
std::string probeSource(const std::set<std::string>& names) {
    std::string source = "#define STILLFRAME_TEXT(x) #x\n"
                         "#define STILLFRAME_VALUE(x) STILLFRAME_TEXT(x)\n"
                         "__constant char stillframe_text[] =\n";
    for (const std::string& name : names)
        source += fmt::format(
            "#ifdef {0}\nSTILLFRAME_VALUE(({0}))\n#else\n\"-\"\n#endif\n\"\\n\"\n", name);
    return source + fmt::format(";\n__kernel void stillframe_macros(__global char* out) {{\n"
                                "    for (int i = 0; i < sizeof stillframe_text && i < {}; ++i)\n"
                                "        out[i] = stillframe_text[i];\n}}\n",
                                answerBytes);
}

void require(cl_int error) {
    if (error != CL_SUCCESS)
        throw std::runtime_error(error > 0 ? "it is busy" : constantName(error));
}

template <class T>
auto owned(T* object, auto release, const cl_int& error) {
    require(error);
    return std::unique_ptr<T, decltype(release)>(object, release);
}

std::string runProbe(const Snapshot& snapshot, const std::string& source,
                     const std::string& options) {
    cl_int error = CL_SUCCESS;
    const char* text = source.c_str();
    const auto program =
        owned(driver.clCreateProgramWithSource(snapshot.context, 1, &text, nullptr, &error),
              driver.clReleaseProgram, error);
    require(driver.clBuildProgram(program.get(), 1, &snapshot.device, options.c_str(), nullptr,
                                  nullptr));
    const auto kernel = owned(driver.clCreateKernel(program.get(), "stillframe_macros", &error),
                              driver.clReleaseKernel, error);
    std::string answer(answerBytes, '\0');
    const auto buffer = owned(driver.clCreateBuffer(snapshot.context, CL_MEM_COPY_HOST_PTR,
                                                    answer.size(), answer.data(), &error),
                              driver.clReleaseMemObject, error);
    const auto queue =
        owned(driver.clCreateCommandQueue(snapshot.context, snapshot.device, 0, &error),
              driver.clReleaseCommandQueue, error);
    cl_mem argument = buffer.get();
    require(driver.clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &argument));
    const std::size_t one = 1;
    cl_event ran = nullptr;
    error = driver.clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &one, &one, 0,
                                          nullptr, &ran);
    const auto event = owned(ran, driver.clReleaseEvent, error);
    driver.clFlush(queue.get());
    require(awaitBriefly(ran));
    require(driver.clEnqueueReadBuffer(queue.get(), argument, CL_TRUE, 0, answer.size(),
                                       answer.data(), 0, nullptr, nullptr));
    return answer.substr(0, answer.find('\0'));
}

std::vector<Macro> macrosOf(const Snapshot& snapshot, const Unit& unit) {
    const std::set<std::string> names = testedMacros(snapshot.dispatch.files, unit);
    if (names.empty())
        return {};
    std::string options = "-w";
    for (const std::string& option : unit.options) {
        if (option.starts_with("-cl-"))
            options += ' ' + option;
    }
    std::istringstream lines(runProbe(snapshot, probeSource(names), options));
    std::vector<Macro> macros;
    for (const std::string& name : names) {
        std::string line;
        if (!std::getline(lines, line) || lines.eof())
            throw std::runtime_error("its answer is cut short");
        macros.push_back({name});
        if (line.starts_with('('))
            macros.back().value = line.substr(1, line.size() - 2);
    }
    return macros;
}

} // namespace

void addDeviceMacros(Snapshot& snapshot) try {
    for (const Unit& unit : snapshot.dispatch.units)
        snapshot.setting.macros.push_back(macrosOf(snapshot, unit));
} catch (const std::runtime_error& error) {
    snapshot.info.warnings.push_back(
        fmt::format("the device did not tell which macros it defines ({}), so the simulation may "
                    "take another branch of an #if.",
                    error.what()));
}

} // namespace stillframe::cl
