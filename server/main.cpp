// The command line of `stillframe`: the only file that includes CLI11.
#include "base/os/process.h"
#include "base/os/warm_heap.h"
#include "server/analysis/counter_choice.h"
#include "server/commands/commands.h"
#include "server/debuggee/look_back_rule.h"
#include "server/http/addresses.h"
#include "server/launch/hooking.h"
#include "server/opencl/opencl.h"
#include "server/support/error.h"
#include "server/support/log.h"
#include "server/support/value.h"
#include "server/support/words.h"

#include <CLI/CLI.hpp>

namespace stillframe::server {
namespace {

using protocol::CapturePlan;

constexpr double mostSeconds = 1e6;
constexpr int failed = 1;
constexpr int wrongCall = 2;

struct CommandLine {
    int (*command)(Runtime&, const commands::Options&) = nullptr;
    commands::Options options;
    Timeouts timeouts;
    bool confinesPlayers = true;
    std::string device;
    std::string kernel;
    std::uint64_t dispatch = 1;
};

// Values are read as in URLs: the same in every locale, and with the same messages.
CLI::Option* addValue(CLI::App& app, const std::string& name, const char* type, const char* help,
                      const std::function<void(const Value&)>& take) {
    const auto read = [=](const std::string& text) { take(Value(name, text)); };
    return app.add_option_function<std::string>(name, read, help)->type_name(type);
}

void addSeconds(CLI::App& app, const std::string& name, const char* help, Seconds& time) {
    addValue(app, name, "SECONDS", help, [&time](const Value& value) {
        time = Seconds(value.number(0.001, mostSeconds));
    })->default_str(fmt::format("{}", time.count()));
}

CLI::App& addCommand(CLI::App& app, CommandLine& line, const char* name, const char* help,
                     decltype(CommandLine::command) command) {
    return *app.add_subcommand(name, help)->callback([&line, command] { line.command = command; });
}

void addAccess(CLI::App& app, CommandLine& line) {
    http::Access& access = line.options.access;
    addValue(app, "--port", "N", "The port; 0 picks a free one", [&access](const Value& value) {
        access.port = value.integer(0, UINT16_MAX);
    })->default_str(std::to_string(access.port));
    CLI::Option* listen =
        addValue(app, "--listen", "ADDRESS", "Serve other machines there, with TLS and a token",
                 [&access](const Value& value) {
                     const auto [host, port] = http::splitAuthority(value.text());
                     if ((access.address = host).empty())
                         value.reject("an address of this machine, or 0.0.0.0 for all of them");
                     if (port)
                         access.port = Value("The port in --listen", *port).integer(0, UINT16_MAX);
                 });
    const auto addFile = [&](const char* name, std::string& file, const char* help) {
        return app.add_option(name, file, help)->type_name("FILE")->needs(listen);
    };
    addFile("--token-file", access.tokenFile, "Take the token from here, and make no random one");
    CLI::Option* certificate =
        addFile("--certificate", access.certificate, "Show this certificate, not a generated one");
    addFile("--key", access.key, "Its key, if that is in a file of its own")->needs(certificate);
    app.add_flag("--plain-http", access.plainHttp, "Use no TLS: the network can read everything")
        ->needs(listen)
        ->excludes(certificate);
    app.add_option("--allow-host", access.hosts, "Answer to this name too; may be repeated")
        ->type_name("NAME")
        ->allow_extra_args(false);
    app.add_flag("--allow-launch", line.options.allowLaunch, "Let clients start any program here");
    addSeconds(app, "--idle-timeout", "How long a connection may stand still", access.longestIdle);
}

void addPlayerLimits(CLI::App& app, CommandLine& line) {
    addSeconds(app, "--player-timeout", "How long one call of a replay may take",
               line.timeouts.player);
    app.add_flag_callback(
        "--no-sandbox", [&line] { line.confinesPlayers = false; },
        "Let replays use the network, and write wherever you may");
}

void addPlayerOptions(CLI::App& app, CommandLine& line) {
    addValue(app, "--device", "NAME", "Replay on the GPU that has this in its name",
             [&line](const Value& value) {
                 if ((line.device = value.text()).empty())
                     value.reject("a part of a GPU's name");
             });
    addPlayerLimits(app, line);
}

void addProbeTimeout(CLI::App& app, CommandLine& line) {
    addSeconds(app, "--probe-timeout", "How long a driver may take over one step of its probe",
               line.timeouts.probe);
}

void addLaunch(CLI::App& app, CommandLine& line) {
    app.add_option("--cwd", line.options.program.folder, "The program's working folder")
        ->type_name("DIR");
    addSeconds(app, "--linger", "How long to wait for processes that the program left behind",
               line.timeouts.linger);
    app.add_flag("--all-drivers", line.options.program.allDrivers,
                 "Let the program load broken drivers too, and probe none");
    addProbeTimeout(app, line);
    app.footer("End the line with: -- PROGRAM [ARGS]");
}

// `choices` is where the kernel's own option goes.
CLI::Option* addKernel(CLI::App& app, CLI::App& choices, CommandLine& line, const char* help) {
    CLI::Option* kernel = addValue(choices, "--kernel", "NAME", help, [&line](const Value& value) {
        if ((line.kernel = value.text()).empty())
            value.reject("the name of a kernel");
    });
    addValue(app, "--dispatch", "N", "Which of that kernel's dispatches, counting from 1",
             [&line](const Value& value) { line.dispatch = value.integer(1); })
        ->default_str("1")
        ->needs(kernel);
    return kernel;
}

void addFrameRule(CLI::App& app, CommandLine& line) {
    protocol::FrameRule& rule = line.options.welcome.frameRule;
    addValue(app, "--frame-end", "FUNCTION", "End each frame with this call, not with a present",
             [&rule](const Value& value) { rule.function = value.text(); });
    addValue(app, "--window", "ID", "Count only this window's presents",
             [&rule](const Value& value) { rule.window = value.integer(); });
    app.add_option("--api", line.options.program.api, "Hook only this API, such as OpenGL")
        ->type_name("NAME");
    addValue(app, "--fixed-step", "MS", "Make the program's clocks advance by this for each frame",
             [&line](const Value& value) {
                 line.options.program.variables.push_back(launch::fixedStepSetting(value));
             });
}

void addProgram(CLI::App& app, CommandLine& line) {
    protocol::FrameRule& rule = line.options.welcome.frameRule;
    addFrameRule(app, line);
    app.add_flag("--call-stacks", rule.callStacks,
                 "Record where each draw, error and slow call is made");
    app.add_flag("--all-resources", rule.allResources,
                 "Keep even large buffers and textures that the frame does not use");
    addSeconds(app, "--timeout", "How long the program may go without a new frame",
               line.timeouts.target);
    addLaunch(app, line);
}

CLI::Option* addFrame(CLI::App& app, const char* name, const char* help, CommandLine& line) {
    return addValue(app, name, "N", help, [&line](const Value& value) {
        line.options.welcome.plan = CapturePlan{CapturePlan::Kind::Frame, value.integer(1)};
    });
}

std::pair<std::uint64_t, std::uint64_t> readRange(const Value& value, const char* noun = "draw") {
    const std::vector<Value> ends = value.list('-');
    if (ends.size() > 2)
        value.reject(fmt::format("the first and the last {}, as in 3-7", noun));
    const std::uint64_t first = ends.front().integer(1);
    return {first, ends.back().integer(first)};
}

// `choices` is where the options go that say what to capture. Returns those.
std::vector<CLI::Option*> addLookBack(CLI::App& app, CLI::App& choices, CommandLine& line) {
    protocol::LookBackRule& rule = line.options.welcome.lookBack;
    addValue(app, "--keep-mb", "N", "The memory that looking back may take",
             [&](const Value& value) { rule.megabytes = debuggee::readKeptMegabytes(value); })
        ->default_str(std::to_string(rule.megabytes));
    return {
        addValue(choices, "--last", "N", "Keep recording, and save at least the last N frames",
                 [&](const Value& value) {
                     rule.frames = value.integer(1, protocol::mostCapturedFrames);
                 }),
        addValue(choices, "--slower-than", "MS", "Save them at a frame that takes longer",
                 [&](const Value& value) { rule.slowerThan = value.number(0.001, mostSeconds); }),
        choices.add_flag("--on-flicker", rule.onFlicker,
                         "Save them at a picture that is unlike both its neighbours")};
}

void addChosenFrame(CLI::App& app, CommandLine& line, const char* help) {
    addValue(app, "--frame", "K", help,
             [&line](const Value& value) { line.options.frame = value.integer(1); });
}

void addRun(CLI::App& app, CommandLine& line) {
    CLI::App& run = addCommand(app, line, "run", "Launch a program and serve it", commands::run);
    addAccess(run, line);
    addFrame(run, "--capture-frame", "Capture this frame and hold the program there", line);
    addKernel(run, run, line, "Capture this OpenCL kernel and hold the program there")
        ->excludes("--capture-frame");
    addLookBack(run, run, line);
    run.add_flag("--on-trigger", line.options.onTrigger)->group(""); // the key always counts here
    run.add_flag_callback(
        "--stay", [&line] { line.options.keepJournals = debuggee::Journals::Keep::AllAndServe; },
        "Go on serving an OpenCL program's trace after it has ended");
    addSeconds(run, "--kill-after",
               "Kill a program that has not ended so long after it was asked to",
               line.options.killAfter);
    run.add_flag("--serve-output", line.options.serveOutput,
                 "Offer what the program prints at /output.txt");
    addProgram(run, line);
    addPlayerOptions(run, line);
}

void addServe(CLI::App& app, CommandLine& line) {
    CLI::App& serve =
        addCommand(app, line, "serve", "Wait for clients to launch programs", commands::serve);
    addAccess(serve, line);
    addSeconds(serve, "--timeout", "How long a program may go without a new frame",
               line.timeouts.target);
    addProbeTimeout(serve, line);
    addPlayerOptions(serve, line);
}

void addCapture(CLI::App& app, CommandLine& line) {
    commands::Options& options = line.options;
    CLI::App& capture =
        addCommand(app, line, "capture", "Save frames of a program", commands::capture);
    capture.add_option("-o,--output", options.output, "The file to write")
        ->type_name("FILE.sfc")
        ->required();
    CLI::App& when = *capture.add_option_group("What to capture")->require_option(1, 0);
    const auto readFrames = [&](const Value& value) {
        const auto [first, last] = readRange(value, "frame");
        if (last - first >= protocol::mostCapturedFrames)
            value.reject(fmt::format("at most {} frames", protocol::mostCapturedFrames));
        options.welcome.plan = {.kind = CapturePlan::Kind::Frame,
                                .first = first,
                                .frames = std::uint32_t(last - first + 1)};
    };
    const std::vector<CLI::Option*> alone{
        addFrame(when, "--frame", "This frame, counting from 1", line),
        addValue(when, "--frames", "A-B", "These frames, in one file", readFrames),
        addValue(when, "--draws", "A-B", "These draws of the whole run",
                 [&](const Value& value) {
                     const auto [first, last] = readRange(value);
                     options.welcome.plan = {CapturePlan::Kind::Draws, first, last};
                 }),
        addKernel(capture, when, line, "A dispatch of this OpenCL kernel")};
    std::vector<CLI::Option*> others = addLookBack(capture, when, line);
    others.push_back(addValue(
        when, "--after", "SECONDS", "The first whole frame after this time; or look back from then",
        [&](const Value& value) { options.after = Seconds(value.number(0, mostSeconds)); }));
    others.push_back(
        when.add_flag("--on-trigger", options.onTrigger,
                      "The frame that a key or the program asks for; or the last ones"));
    for (CLI::Option* one : alone) {
        for (CLI::Option* other : others)
            one->excludes(other);
        others.push_back(one);
    }
    capture.add_flag("--keep-running", options.keepRunning, "Let the program finish afterwards");
    addProgram(capture, line);
}

void addOpen(CLI::App& app, CommandLine& line) {
    CLI::App& open = addCommand(app, line, "open", "Serve a saved capture", commands::open);
    open.add_option("FILE.sfc", line.options.file, "The capture")->type_name("")->required();
    addAccess(open, line);
    addPlayerOptions(open, line);
}

CLI::Option* addJson(CLI::App& app, CommandLine& line) {
    return app.add_flag("--json", line.options.json, "Print the whole result, as JSON");
}

CLI::Option* addTolerance(CLI::App& app, CommandLine& line) {
    return addValue(
        app, "--tolerance", "N", "Let a channel differ by this many levels of 255",
        [&line](const Value& value) { line.options.tolerance.levels = value.integer(0, 255); });
}

void addReplay(CLI::App& app, CommandLine& line) {
    commands::Options& options = line.options;
    CLI::App& replay = addCommand(app, line, "replay", "Replay a capture, and compare the pictures",
                                  commands::replay);
    replay.add_option("FILE.sfc", options.file, "The capture")->type_name("")->required();
    CLI::Option* output = replay.add_option("-o,--output", options.output, "Save the picture")
                              ->type_name("IMAGE.png");
    CLI::Option* difference =
        replay.add_option("--difference", options.difference, "Save where the pictures differ")
            ->type_name("IMAGE.png");
    CLI::Option* repeat = addValue(replay, "--repeat", "N", "Replay and compare this many times",
                                   [&](const Value& value) { options.repeat = value.integer(1); });
    addValue(replay, "--draw", "N", "Only save the picture after this draw",
             [&](const Value& value) { options.draw = value.integer(0, UINT32_MAX); })
        ->needs(output)
        ->excludes(difference, repeat, addTolerance(replay, line), addJson(replay, line));
    addChosenFrame(replay, line, "Only this frame, by its number in the program");
    addPlayerOptions(replay, line);
}

void addTop(CLI::App& app, CommandLine& line) {
    addValue(app, "--top", "N", "Print this many lines of each list", [&line](const Value& value) {
        line.options.top = value.integer(1);
    })->default_str(std::to_string(line.options.top));
}

void addProfile(CLI::App& app, CommandLine& line) {
    commands::Options& options = line.options;
    CLI::App& profile =
        addCommand(app, line, "profile", "Measure a capture's draws", commands::profile);
    profile.add_option("FILE.sfc", options.file, "The capture")->type_name("")->required();
    profile.add_option("-o,--output", options.output, "Save a row for each draw")
        ->type_name("FILE.csv");
    addValue(profile, "--budget", "MS", "Fail if the whole frame takes longer",
             [&](const Value& value) { options.budget = value.number(0, mostSeconds * 1000); });
    profile
        .add_option("--baseline", options.baseline, "Fail if the frame is slower than this one's")
        ->type_name("FILE.sfc");
    addJson(profile, line);
    profile.add_option("--counters", options.counters, "Names or positions, All or Portable")
        ->type_name("LIST")
        ->capture_default_str();
    addValue(profile, "--draws", "A-B", "Measure only these draws",
             [&](const Value& value) { options.drawRange = readRange(value); });
    addChosenFrame(profile, line, "This frame, by its number in the program");
    addValue(profile, "--repeat", "N", "Take each time this often", [&](const Value& value) {
        options.timingRepeats = value.integer(analysis::fewestRepeats, analysis::mostRepeats);
    })->default_str(std::to_string(options.timingRepeats));
    addTop(profile, line);
    addPlayerOptions(profile, line);
}

void addAdvice(CLI::App& app, CommandLine& line) {
    CLI::App& advice = addCommand(
        app, line, "advice", "List what looks wrong or wasteful in a capture", commands::advice);
    advice.add_option("FILE.sfc", line.options.file, "The capture")->type_name("")->required();
    addJson(advice, line);
    addPlayerOptions(advice, line);
}

void addDiff(CLI::App& app, CommandLine& line) {
    CLI::App& diff = addCommand(app, line, "diff",
                                "Find the draw where two captures or frames part", commands::diff);
    diff.add_option("A.sfc", line.options.file, "One capture")->type_name("")->required();
    diff.add_option("B.sfc", line.options.otherFile, "The other")->type_name("");
    addValue(diff, "--frames", "K,L", "These two frames; with two captures, one of each",
             [&line](const Value& value) {
                 const std::vector<Value> frames = value.list();
                 if (frames.size() != 2)
                     value.reject("two frames, as in 41,42");
                 line.options.frame = frames[0].integer(1);
                 line.options.otherFrame = frames[1].integer(1);
             });
    diff.add_option("--difference", line.options.difference, "Save where the final pictures differ")
        ->type_name("IMAGE.png");
    addTolerance(diff, line);
    addJson(diff, line);
    addTop(diff, line);
    addPlayerOptions(diff, line);
    addValue(diff, "--devices", "A,B", "Replay one capture on these two GPUs",
             [&line](const Value& value) {
                 for (const Value& name : value.list())
                     line.options.devices.emplace_back(trimmed(name.text()));
                 if (line.options.devices.size() != 2 ||
                     std::ranges::count(line.options.devices, "") > 0)
                     value.reject("a part of the name of each of two GPUs, as in nvidia,llvmpipe");
             })
        ->excludes("--device");
}

void addReduce(CLI::App& app, CommandLine& line) {
    commands::Options& options = line.options;
    CLI::App& reduce = addCommand(app, line, "reduce", "Cut a capture down to what shows one fault",
                                  commands::reduce);
    reduce.add_option("FILE.sfc", options.file, "The capture")->type_name("")->required();
    reduce.add_option("-o,--output", options.output, "The file to write")
        ->type_name("SMALL.sfc")
        ->required();
    CLI::App& keep = *reduce.add_option_group("What to keep")->require_option(1);
    addValue(
        keep, "--pixel", "X,Y", "This pixel's value; 0,0 is the top left", [&](const Value& value) {
            const std::vector<Value> at = value.list();
            if (at.size() != 2)
                value.reject("a column and a row, as in 320,200");
            options.keptPixel.emplace(at[0].integer(0, UINT32_MAX), at[1].integer(0, UINT32_MAX));
        });
    keep.add_flag("--crash", options.keepsCrash, "The driver's crash or hang, in the same call");
    addValue(keep, "--test", "COMMAND", "That this exits with 0, given a capture's path",
             [&](const Value& value) {
                 if ((options.test = trimmed(value.text())).empty())
                     value.reject("a command");
             });
    reduce.add_flag("--strip", options.strips,
                    "Drop labels, paths, arguments and shaders' comments too");
    addValue(
        reduce, "--time-limit", "SECONDS", "Stop after this time, and save the best so far",
        [&](const Value& value) { options.timeLimit = Seconds(value.number(0, mostSeconds)); });
    addChosenFrame(reduce, line, "End with this frame, by its number in the program");
    addPlayerOptions(reduce, line);
}

void addExport(CLI::App& app, CommandLine& line) {
    CLI::App& command =
        addCommand(app, line, "export", "Write a capture as a program in C", commands::exportFrame);
    command.add_option("FILE.sfc", line.options.file, "The capture")->type_name("")->required();
    command.add_option("-o,--output", line.options.output, "The folder to write")
        ->type_name("DIR")
        ->required();
    addChosenFrame(command, line, "End with this frame, by its number in the program");
    addPlayerOptions(command, line);
}

void addFrames(CLI::App& app, CommandLine& line) {
    CLI::App& frames =
        addCommand(app, line, "frames", "Time each frame of a program, or list a capture's",
                   commands::timeFrames);
    CLI::Option* file =
        frames.add_option("FILE.sfc", line.options.file, "The capture")->type_name("");
    frames
        .add_option("-o,--output", line.options.output, "Save a row for each frame of the program")
        ->type_name("FILE.csv")
        ->excludes(file);
    addChosenFrame(frames, line, "Say where this frame's time went, and not the slowest one's");
    frames.get_option("--frame")->needs(file);
    addTop(frames, line);
    addFrameRule(frames, line);
    addLaunch(frames, line);
    addPlayerLimits(frames, line);
}

void addKernelProfile(CLI::App& app, CommandLine& line) {
    commands::Options& options = line.options;
    CLI::App& profile =
        addCommand(app, line, "cl-profile", "Time each OpenCL kernel and transfer of a program",
                   commands::profileKernels);
    profile.add_option("-o,--output", options.output, "Save a row for each")->type_name("FILE.csv");
    profile
        .add_option("--timeline", options.timeline,
                    "Save the host's and the devices' work, for Perfetto")
        ->type_name("FILE.json");
    profile.add_option("--log", options.callLog, "Save every call, with its arguments")
        ->type_name("FILE.txt");
    addTop(profile, line);
    addLaunch(profile, line);
}

void addKernelCheck(CLI::App& app, CommandLine& line) {
    commands::Options& options = line.options;
    CLI::App& check =
        addCommand(app, line, "cl-check", "Find races and bad accesses in an OpenCL kernel",
                   commands::checkKernel);
    CLI::App& what = *check.add_option_group("What to check")->require_option(1);
    CLI::Option* kernel = addKernel(check, what, line, "A dispatch of this kernel of the program");
    what.add_option("FILE.sfc", options.file, "A dispatch that was saved")->type_name("");
    CLI::Option* groups =
        addValue(check, "--groups", "N", "Check this many work-groups, however long they take",
                 [&](const Value& value) { options.groups = value.integer(1); });
    check
        .add_flag_callback(
            "--all", [&] { options.groups = UINT64_MAX; }, "Check every work-group")
        ->excludes(groups);
    check.add_option("-o,--output", options.output, "Keep the capture, for the debugger")
        ->type_name("FILE.sfc")
        ->needs(kernel);
    check.add_flag("--keep-running", options.keepRunning, "Let the program finish first");
    addSeconds(check, "--timeout", "How long to wait for the device's output",
               line.timeouts.target);
    addLaunch(check, line);
    addPlayerLimits(check, line);
}

void addDoctor(CLI::App& app, CommandLine& line) {
    addProbeTimeout(
        addCommand(app, line, "doctor", "Try each driver of each API", commands::doctor), line);
}

void refuseOverwritingProgram(const commands::Options& options) {
    namespace fs = std::filesystem;
    std::vector<std::string> needed = options.program.words;
    if (needed.empty())
        return;
    needed.push_back(launch::programFile(needed[0], options.program.folder).string());
    for (const std::string& output : {options.output, options.timeline, options.callLog}) {
        for (const std::string& word : needed) {
            if (std::error_code missing;
                fs::equivalent(output, word, missing) ||
                fs::equivalent(output, fs::path(options.program.folder) / word, missing))
                throw Error(Fault::BadValue,
                            "{} is the program, or a file that it is given. Give the output "
                            "another name.",
                            output);
        }
    }
}

// A command that is about frames or about kernels keeps the other wrappers out of the program.
void chooseWrappers(Runtime& runtime, const CommandLine& line) {
    const bool kernels = line.command == commands::profileKernels ||
                         line.command == commands::captureKernel ||
                         line.command == commands::checkKernel;
    if (!kernels && line.command != commands::capture && line.command != commands::timeFrames)
        return;
    if (!line.options.program.words.empty())
        std::erase_if(runtime.wrappers,
                      [&](const launch::Wrapper& one) { return one.runsKernels != kernels; });
    if (runtime.wrappers.empty())
        throw Error(Fault::Failed, "this Stillframe has no wrapper for {}. Build it with one.",
                    kernels ? "kernels" : "frames");
}

void settleFrameOptions(CommandLine& line) {
    commands::Options& options = line.options;
    protocol::LookBackRule& rule = options.welcome.lookBack;
    const bool watches = rule.slowerThan > 0 || rule.onFlicker;
    debuggee::implyKeptFrames(rule);
    rule.onTrigger = options.onTrigger || !watches || line.command == commands::run;
    if (options.after && options.onTrigger && rule.frames == 0)
        throw Error(Fault::BadValue, "--after and --on-trigger go together only with --last N. "
                                     "Add that, or leave one out.");
    if (line.command == commands::diff && options.otherFile.empty() && options.frame == 0 &&
        options.devices.empty())
        throw Error(Fault::BadValue, "there is nothing to compare with. Name a second capture, or "
                                     "give --frames K,L or --devices A,B.");
    if (line.command == commands::timeFrames && !options.file.empty())
        line.command = commands::listFrames;
}

int parseAndRun(std::vector<std::string> words) {
    CommandLine line;
    CLI::App app("Holds one frame of a graphics program still, to be taken apart.", "stillframe");
    app.set_version_flag("--version", "Stillframe " STILLFRAME_VERSION);
    app.allow_windows_style_options(false); // a path may start with a slash
    app.require_subcommand(0, 1);
    for (const auto add :
         {addRun, addServe, addCapture, addOpen, addReplay, addProfile, addAdvice, addDiff,
          addReduce, addExport, addFrames, addKernelProfile, addKernelCheck, addDoctor})
        add(app, line);

    // The program's own words never reach CLI11, which would read meaning into some.
    const bool launches = !words.empty() && (words[0] == "run" || words[0] == "capture" ||
                                             words[0] == "frames" || words[0].starts_with("cl-"));
    if (const auto dashes = std::ranges::find(words, "--"); launches && dashes != words.end()) {
        line.options.program.words.assign(dashes + 1, words.end());
        words.erase(dashes, words.end());
    }
    try {
        app.parse(std::vector(words.rbegin(), words.rend()));
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        const bool noDashes = launches && line.options.program.words.empty();
        throw Error(Fault::BadValue, "{}. {}See --help.", error.what(),
                    noDashes ? "Put -- before the program. " : "");
    }
    if (!line.command) {
        fmt::print(stderr, "{}", app.help());
        return wrongCall;
    }
    if (!line.options.file.empty() && !line.options.program.words.empty())
        throw Error(Fault::BadValue,
                    "both a file and a program are named. For the program, give {} and no file.",
                    line.command == commands::timeFrames ? "-o FILE.csv" : "--kernel NAME");
    if (launches && line.options.program.words.empty() && line.options.file.empty())
        throw Error(Fault::BadValue, "no program is named. End the line with: -- PROGRAM [ARGS]");
    if (!line.kernel.empty()) {
        line.options.welcome.plan = {.kind = CapturePlan::Kind::Kernel,
                                     .first = line.dispatch,
                                     .last = std::uint64_t(line.timeouts.target.count() * 1000),
                                     .kernel = line.kernel};
        if (line.command == commands::capture)
            line.command = commands::captureKernel;
    }
    settleFrameOptions(line);
    if (line.options.welcome.plan)
        line.options.welcome.plan->hold = !line.options.keepRunning;
    if (line.command != commands::run && line.command != commands::profileKernels &&
        line.command != commands::timeFrames)
        line.options.killAfter = line.timeouts.target;
    refuseOverwritingProgram(line.options);
    Runtime runtime{line.timeouts, line.confinesPlayers};
    runtime.device = line.device;
    chooseWrappers(runtime, line);
    return line.command(runtime, line.options);
}

} // namespace
} // namespace stillframe::server

int main(int argc, char** argv) {
    using namespace stillframe::server;
    try {
        stillframe::os::keepHeapWarm();
        stillframe::os::fillClosedStreams();
        const int status = parseAndRun({argv + 1, argv + argc});
        if (std::fflush(stdout) != 0)
            throw Error(Fault::Failed, "cannot write the result: {}.", describeErrno());
        return status;
    } catch (const std::exception& error) {
        const auto [fault, message] = keep(error);
        logLine("stillframe: " + message);
        return fault == Fault::BadValue ? wrongCall : failed;
    }
}
