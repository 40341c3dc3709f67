// The journal: a file to which a wrapper appends what its program does, through a shared mapping,
// so that it is whole whenever the program dies. It describes its own functions and constants, so
// its reader knows no API. Both ends come from one build. Plain values.
#pragma once

#include "protocol/data/wire.h"

#include <array>
#include <atomic>

namespace stillframe::protocol::journal {

constexpr std::size_t maxParameters = 16;

// The call that a thread is in.
struct alignas(64) OpenCall {
    std::atomic<std::uint32_t> function; // from 1; 0 for none
    std::uint32_t thread;
    std::uint64_t start;
    std::array<std::uint64_t, maxParameters> words;
};

struct Header {
    std::atomic<std::uint64_t> length; // of the whole records that follow the header
    std::atomic<std::int32_t> failure; // the errno that stopped the writing
    std::atomic<bool> callsCut;        // the calls reached their limit; the rest goes on
    std::atomic<bool> exited;          // through exit(), rather than by a signal or _exit()
    alignas(64) std::atomic<std::uint32_t> lastFunction; // from 1
    std::array<OpenCall, 64> openCalls;
};

constexpr std::size_t headerBytes = 16384;
constexpr std::uint64_t mostCallBytes = 1U << 30;
static_assert(sizeof(Header) <= headerBytes);

// The first four lie in the file as in memory; the others are in their wire form.
enum class RecordType : std::uint32_t {
    Call,
    Command,
    Outcomes,
    Reference,
    Vocabulary,
    Method,
    Queue,
    Description,
    Build,
    Note
};

struct RecordHeader {
    RecordType type;
    std::uint32_t size; // of what follows
};

// Followed by a word for each parameter, then for each indirect one a Pointee and its bytes.
struct Call {
    std::uint32_t function;
    std::uint32_t thread;
    std::uint64_t start; // nanoseconds of the monotonic clock
    std::uint64_t end;
    std::uint64_t result;
    std::int64_t error;
};

struct Pointee {
    std::uint32_t kept; // bytes that follow; 0 if it was not read
    std::uint32_t size;
};

// A kernel or a transfer that a queue accepted. Commands count from 0, as they lie in the file.
struct Command {
    static constexpr std::uint64_t unknown = UINT64_MAX;
    std::uint32_t method;
    std::uint32_t queue;
    std::uint32_t thread;
    std::uint32_t dimensions; // 0 for a transfer
    std::uint64_t callStart;
    std::uint64_t callEnd;
    std::uint64_t bytes; // a kernel's local memory, or a transfer's size
    std::array<std::uint64_t, 3> global;
    std::array<std::uint32_t, 4> group; // zeros if the driver chose; the last only pads
};

// Times are nanoseconds of the device's clock.
struct Outcome {
    std::uint64_t command;
    std::int32_t error;
    std::uint32_t timed;
    std::uint64_t queued;

    std::uint64_t start;
    std::uint64_t end;
};

struct Reference {
    enum class Change : std::uint8_t { Created, Retained, Released };
    std::uint64_t handle;
    std::uint64_t number; // of a new object, among those of its kind
    std::uint32_t thread;
    std::uint16_t function;
    std::uint8_t kind; // a position in Vocabulary::kinds
    Change change;
};

enum class Form : std::uint8_t {
    Nothing,
    Unsigned,
    Signed,
    Address,
    Object,
    Enum,
    Bits,
    Text,
    Data,       // of a type that only the driver knows
    Properties, // pairs of a name and a value
    Tagged,     // a name, then numbers
};

struct Parameter {
    std::string name;
    Form form = Form::Nothing;
    std::uint8_t size = 8; // of the value, or of each item that it points at
    std::uint8_t group = 0;
    bool indirect = false;
};

struct Function {
    std::string name;
    Parameter result;
    std::vector<Parameter> parameters;
};

struct Constant {
    std::uint8_t group = 0; // 0 for errors
    std::uint64_t value = 0;
    std::string name;
};

// The first record.
struct Vocabulary {
    std::vector<Function> functions;
    std::vector<Constant> constants;
    std::vector<std::string> kinds;
};

// What commands run. Methods count from 0.
struct Method {
    enum class Kind : std::uint8_t { Kernel, Copy, Other };
    std::string name;
    Kind kind = Kind::Other; // only a copy is known to move all its bytes
    std::optional<std::uint32_t> registers;
    std::optional<std::uint32_t> scratchRegisters;
};

struct Queue {
    std::uint32_t number = 0;
    std::string device;
};

// Of an object that has just been created.
struct Description {
    std::uint64_t handle = 0;
    std::string text;
    std::uint64_t bytes = 0;
};

// One build of a program for one device; with no device, the program's creation.
struct Build {
    std::string program;
    std::string origin;
    std::string source;
    std::string device;
    std::string options;
    std::string status;
    std::string log;
};

} // namespace stillframe::protocol::journal
