#include "wrappers/cl/simulator/compiler.h"

#include "player/player_loop.h"
#include "wrappers/cl/simulator/oclgrind.h"

#include <algorithm>
#include <charconv>
#include <fmt/core.h>
#include <fstream>

namespace stillframe::cl {
namespace {

using oclgrind::Program;
using protocol::Obstacle;

constexpr std::string_view filePrefix = "captured-";
constexpr std::size_t mostErrorsTold = 5;

// OpenCL C 3.0 with what the simulator has. Without the generic address space, an unqualified
// pointer is private, which is all that most 2.0 kernels mean by one.
constexpr const char* version3 =
    "-cl-std=CL3.0 -cl-ext=+__opencl_c_fp64,+__opencl_c_3d_image_writes,+__opencl_c_images,"
    "+__opencl_c_read_write_images,+__opencl_c_program_scope_global_variables";

constexpr std::pair<std::string_view, std::string_view> features[] = {
    {"sub_group", "sub-groups"},
    {"half", "half-precision arithmetic"},
    {"pipe", "pipes"},
    {"atomic", "C11 atomics"},
    {"memory_order", "C11 atomics"},
    {"work_group_", "work-group functions"},
    {"enqueue_", "device-side enqueue"},
    {"blocks", "device-side enqueue"},
    {"generic", "generic pointers"},
    {"to_global", "generic pointers"},
    {"asm", "inline assembly"}};

bool startsDirective(std::string_view line, std::string_view word) {
    const std::size_t hash = line.find_first_not_of(" \t");
    if (hash == line.npos || line[hash] != '#')
        return false;
    line.remove_prefix(std::min(line.find_first_not_of(" \t", hash + 1), line.size()));
    return line.starts_with(word) ||
           (!line.empty() && std::isdigit(static_cast<unsigned char>(line[0])) != 0);
}

// Each line keeps its number, whatever #line says, and each #include leads into the capture.
std::string preparedText(const SavedDispatch& saved, std::uint32_t file) {
    const SourceFile& source = saved.files[file];
    std::string text = fmt::format("#line 1 \"{}{}\"\n", filePrefix, file);
    std::istringstream lines(source.text.substr(source.text.starts_with("\xef\xbb\xbf") ? 3 : 0));
    std::uint32_t number = 1;
    for (std::string line; std::getline(lines, line); text += line + '\n') {
        const auto include = std::ranges::find(source.includes, number++, &Include::line);
        const std::size_t open = line.find_first_of("\"<");
        const std::size_t close = line.find_first_of("\">", open + 1);
        if (include != source.includes.end() && open != line.npos && close != line.npos)
            line.replace(open, close + 1 - open,
                         fmt::format("\"{}{}\"", filePrefix, include->file));
        else if (startsDirective(line, "line"))
            line.clear();
    }
    return text;
}

// A value with a name in it means something only to the device's compiler.
bool isPortable(std::string_view value) {
    const auto inWord = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
    };
    for (std::size_t at = 0; at < value.size() && !value.starts_with('"'); ++at) {
        const bool startsWord = inWord(value[at]) && (at == 0 || !inWord(value[at - 1]));
        if (startsWord && std::isdigit(static_cast<unsigned char>(value[at])) == 0)
            return false;
    }
    return true;
}

// So that each #if takes the branch that it took on the device.
std::string definitionsOf(const std::vector<Macro>& macros) {
    std::string text;
    for (const auto& [name, value] : macros) {
        if (!value)
            text += fmt::format("#undef {}\n", name);
        else if (isPortable(*value))
            text += fmt::format("#undef {0}\n#define {0} {1}\n", name, *value);
        else
            text += fmt::format("#ifndef {0}\n#define {0} {0}\n#endif\n", name);
    }
    return text;
}

// Some devices compile a later language than 1.2 without being asked to.
bool claimsLaterLanguage(const Macro& macro) {
    return macro.name == "__OPENCL_C_VERSION__" && macro.value >= "200";
}

// A capture may come from anywhere, so the compiler gets only options that are known to be inert.
Program* compileUnit(const oclgrind::Context& context, const SavedDispatch& saved,
                     std::size_t position, bool keepGeneric) {
    const Unit& unit = saved.units[position];
    const std::vector<Macro>& devices = saved.setting.macros[position];
    // Even unoptimised, these would merge a function into its callers, and take it off the stack.
    std::string macros = "#define always_inline noinline\n#define __always_inline__ noinline\n";
    macros += definitionsOf(devices);
    std::string version = std::ranges::any_of(devices, claimsLaterLanguage) ? version3 : "";
    std::string folders;
    for (const std::string& option : unit.options) {
        const std::string rest = option.substr(std::min<std::size_t>(option.size(), 2));
        const std::size_t equals = rest.find('=');
        if (option.starts_with("-D"))
            macros += fmt::format("#define {} {}\n", rest.substr(0, equals),
                                  equals == rest.npos ? "1" : rest.substr(equals + 1));
        else if (option.starts_with("-U"))
            macros += "#undef " + rest + '\n';
        else if (option.starts_with("-I") && option.find_first_of("\"\\") == option.npos)
            folders += " \"" + option + '"';
        else if (option.starts_with("-cl-std=") &&
                 option.find_first_of("23") == std::strlen("-cl-std=CL"))
            version = keepGeneric && option.ends_with("2.0") ? "-cl-std=CL2.0" : version3;
    }
    std::list<Program::Header> headers;
    for (std::uint32_t file = 0; file < saved.files.size(); ++file)
        headers.emplace_back(fmt::format("{}{}", filePrefix, file),
                             new Program(&context, preparedText(saved, file)));
    auto* program = new Program(&context, macros + preparedText(saved, unit.file));
    player::reportActivity("compiling the kernel");
    program->build(Program::COMPILE, ("-w -O0 -fno-caret-diagnostics " + version + folders).c_str(),
                   headers);
    return program;
}

// From lines such as "captured-0:12:5: error: …".
std::vector<Obstacle> errorsIn(const std::string& log, std::vector<protocol::KernelFile>& files) {
    std::vector<Obstacle> errors;
    std::istringstream lines(log);
    for (std::string line; errors.size() < mostErrorsTold && std::getline(lines, line);) {
        const std::size_t message = line.find("error: ");
        const std::size_t colon = line.find(':');
        if (message == line.npos)
            continue;
        Obstacle error{withFeature(line.substr(message + std::strlen("error: ")))};
        std::from_chars(&line[colon + 1], &line[line.size()], error.place.line);
        if (error.place.line != 0)
            error.place.file = fileNamed(files, line.substr(0, colon));
        if (std::ranges::count(errors, error.place, &Obstacle::place) == 0)
            errors.push_back(error);
    }
    if (errors.empty())
        errors.push_back({"the simulator's compiler refuses the source: " + log});
    return errors;
}

} // namespace

std::uint32_t fileNamed(std::vector<protocol::KernelFile>& files, std::string_view name) {
    std::uint32_t file = 0;
    if (name.starts_with(filePrefix)) {
        std::from_chars(name.data() + filePrefix.size(), name.data() + name.size(), file);
        return file < files.size() ? file : 0;
    }
    file = std::ranges::find(files, name, &protocol::KernelFile::name) - files.begin();
    if (file == files.size()) {
        std::ostringstream text;
        text << std::ifstream(std::string(name)).rdbuf();
        files.push_back({std::string(name), text.str()});
    }
    return file;
}

std::string withFeature(const std::string& message) {
    for (const auto& [word, feature] : features) {
        if (message.find(word) != message.npos)
            return fmt::format("{} ({})", feature, message);
    }
    return message;
}

Program& compile(const oclgrind::Context& context, const SavedDispatch& saved,
                 std::vector<protocol::KernelFile>& files, std::vector<std::string>& notes) {
    if (saved.units.empty())
        throw Unsupported{
            {{"there is no source: the program was made from " + saved.origin +
              ". If the application keeps a cache of kernels, empty it and run again."}}};
    // Otherwise the names of variables are stripped. It must not be set when a context is made.
    ::setenv("OCLGRIND_INTERACTIVE", "1", 1);
    std::list<const Program*> parts;
    Program* program = nullptr;
    for (std::size_t position = 0; position < saved.units.size(); ++position) {
        const Unit& unit = saved.units[position];
        program = compileUnit(context, saved, position, false);
        // As 2.0 it may build, so that the feature that it needs can be named.
        if (program->getBuildStatus() != CL_BUILD_SUCCESS &&
            std::ranges::count(unit.options, "-cl-std=CL2.0") > 0)
            program = compileUnit(context, saved, position, true);
        if (program->getBuildStatus() != CL_BUILD_SUCCESS)
            throw Unsupported{errorsIn(program->getBuildLog(), files)};
        if (std::ranges::count(unit.options, "-cl-single-precision-constant") > 0)
            notes.emplace_back(
                "the simulator keeps constants double, despite -cl-single-precision-constant.");
        parts.push_back(program);
    }
    if (parts.size() > 1 && (program = Program::createFromPrograms(&context, parts, "")) == nullptr)
        throw Unsupported{{{"the simulator cannot link the program's parts"}}};
    return *program;
}

} // namespace stillframe::cl
