// What a capture of one kernel dispatch holds (docs/capture-format.md). Shared by the wrapper and
// the player. Plain values.
#pragma once

#include "protocol/data/capture_info.h"

namespace stillframe::cl {

// Stored in captures: never renumber.
constexpr protocol::BlockType dispatchBlock{256};   // a Dispatch; exactly one
constexpr protocol::BlockType inputBlock{257};      // a Piece of memory before the dispatch
constexpr protocol::BlockType outputBlock{258};     // and after it
constexpr protocol::BlockType outputDoneBlock{259}; // empty; the output is whole
constexpr protocol::BlockType settingBlock{260};    // a Setting; absent from the first captures

struct Include {
    std::uint32_t line = 0;
    std::uint32_t file = 0;
    static auto fields(auto& self) { return std::tie(self.line, self.file); }
};

struct SourceFile {
    std::string name;
    std::string text;
    std::vector<Include> includes;
    static auto fields(auto& self) { return std::tie(self.name, self.text, self.includes); }
};

// What is compiled on its own; several are linked.
struct Unit {
    std::uint32_t file = 0;
    std::vector<std::string> options;
    static auto fields(auto& self) { return std::tie(self.file, self.options); }
};

struct Range {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    static auto fields(auto& self) { return std::tie(self.start, self.end); }
};

// Its pixels lie without padding. Sizes that do not apply are 1.
struct ImageShape {
    std::uint32_t type = 0;
    std::uint32_t channelOrder = 0;
    std::uint32_t channelType = 0;
    std::uint64_t pixelBytes = 0;
    std::uint64_t width = 1;
    std::uint64_t height = 1;
    std::uint64_t depth = 1;
    std::uint64_t layers = 1;
    static auto fields(auto& self) {
        return std::tie(self.type, self.channelOrder, self.channelType, self.pixelBytes, self.width,
                        self.height, self.depth, self.layers);
    }
};

// Memory that arguments point into. Those that overlap share one.
struct Allocation {
    std::string resource;
    std::uint64_t size = 0;
    bool readable = false; // by kernels
    bool writable = false;
    std::vector<Range> initialised; // all that the program or a kernel may have written
    std::optional<ImageShape> image;
    static auto fields(auto& self) {
        return std::tie(self.resource, self.size, self.readable, self.writable, self.initialised,
                        self.image);
    }
};

struct SamplerState {
    bool normalized = false;
    std::uint32_t addressing = 0;
    std::uint32_t filter = 0;
    static auto fields(auto& self) {
        return std::tie(self.normalized, self.addressing, self.filter);
    }
};

// A number can equal a handle, so only the kernel's signature tells which member counts.
struct Argument {
    std::uint64_t size = 0;
    protocol::Bytes value; // empty for local memory, or a null pointer
    std::optional<std::uint32_t> allocation;
    std::uint64_t offset = 0;
    std::uint64_t extent = 0; // of its own buffer, from there
    std::optional<SamplerState> sampler;
    std::string problem; // why its memory is missing
    static auto fields(auto& self) {
        return std::tie(self.size, self.value, self.allocation, self.offset, self.extent,
                        self.sampler, self.problem);
    }
};

struct Dispatch {
    std::string kernel;
    std::uint64_t number = 0;          // among that kernel's, from 1
    std::vector<std::uint64_t> offset; // these have an item for each dimension,
    std::vector<std::uint64_t> global;
    std::vector<std::uint64_t> group; // but this has none if the driver chose
    std::string origin;               // what the program was made from
    std::vector<SourceFile> files;
    std::vector<Unit> units; // empty if there is no source
    std::vector<Argument> arguments;
    std::vector<Allocation> allocations;
    static auto fields(auto& self) {
        return std::tie(self.kernel, self.number, self.offset, self.global, self.group, self.origin,
                        self.files, self.units, self.arguments, self.allocations);
    }
};

// One that the source tests, as the device's compiler has it before the first line.
struct Macro {
    std::string name;
    std::optional<std::string> value; // empty if it is not defined
    static auto fields(auto& self) { return std::tie(self.name, self.value); }
};

struct KernelParameter {
    std::string kernel;
    std::uint32_t position = 0;
    bool operator==(const KernelParameter&) const = default;
    static auto fields(auto& self) { return std::tie(self.kernel, self.position); }
};

struct AllocationSetting {
    std::uint64_t address = 0; // in the program, if it is SVM
    // Earlier dispatches that had it as CL_MEM_READ_ONLY before the host had filled it.
    std::vector<KernelParameter> readOnlyUses;
    static auto fields(auto& self) { return std::tie(self.address, self.readOnlyUses); }
};

// What the device and the rest of the program add to a dispatch.
struct Setting {
    std::vector<std::vector<Macro>> macros;     // for each unit
    std::vector<AllocationSetting> allocations; // for each allocation
    bool sharesAllMemory = false;               // a kernel may follow any pointer of the host's
    static auto fields(auto& self) {
        return std::tie(self.macros, self.allocations, self.sharesAllMemory);
    }
};

// An allocation's pieces come in order.
struct Piece {
    std::uint32_t allocation = 0;
    protocol::Bytes bytes;
    static auto fields(auto& self) { return std::tie(self.allocation, self.bytes); }
};

} // namespace stillframe::cl
