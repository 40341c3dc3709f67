// What a server says of itself, its processes and its commands (docs/protocol.md). Any thread.
#pragma once

#include "protocol/forms/form.h"

namespace stillframe::protocol {

enum class ProcessState : std::uint8_t { Running, Held, Ended, File };

struct ListedApi {
    std::string name;
    bool attached = false;
    ProcessState state = ProcessState::Running;
    std::optional<std::uint64_t> capturedFrame;
    std::string partOf; // if it is only another name for that API, and has no state of its own
};

struct ListedProcess {
    std::string name;
    std::int32_t pid = 0;
    std::string path;
    std::string arguments;
    std::string folder;
    std::vector<ListedApi> apis; // never none, when it is written
};

struct ListedCapture {
    std::uint32_t id = 0;
    std::uint64_t frame = 0;
    std::uint64_t experiments = 0;
    bool saved = false;
    bool selected = false;
};

struct StartedProgram {
    std::int32_t pid = 0;
};

struct LaunchedProgram {
    std::int32_t pid = 0;
    std::string name;
    bool running = true;
    std::optional<int> status;
    std::string ending; // follows a subject; empty while its first process runs
    std::vector<std::int32_t> hooked;
};

struct ListedSetting {
    std::string tag;
    std::string name;
    std::string url; // of its node
    std::string value;
};

// A command, or a node that holds others.
struct ListedCommand {
    std::string tag;
    std::string name;
    std::string url;
    bool takesValue = false;
    std::optional<std::string> help; // this and the next three only with details
    std::vector<std::string> arguments;
    bool isSetting = false; // without a value, it reads the value
    bool takesBody = false;
    std::vector<ListedCommand> children;
};

struct CommandTree {
    std::vector<ListedCommand> children;
};

constexpr const char* processListTag = "ProcessList"; // that reply's root

void describe(Form form, std::vector<ListedProcess>& processes);
void describe(Form form, std::vector<ListedCapture>& captures);
void describe(Form form, StartedProgram& program);
void describe(Form form, std::vector<LaunchedProgram>& programs);
void describe(Form form, std::vector<ListedSetting>& settings);
void describe(Form form, CommandTree& tree);

} // namespace stillframe::protocol
