// What the server asks the player of a kernel's capture. Each request names its moment, so a new
// player can take over from one that was lost. Plain values.
#pragma once

#include "protocol/link/message.h"
#include "wrappers/cl/protocol/kernel_data.h"

namespace stillframe::protocol {

struct GetDispatch : Request<MessageType::GetDispatch, DispatchInfo> {};

struct CheckKernel : Request<MessageType::CheckKernel, KernelReport> {
    std::uint64_t groups = 0; // at most so many, however long they take; 0 for a quick sample
};

// Checks the condition, and moves the point on to the first line that has code.
struct PlaceBreakPoint : Request<MessageType::PlaceBreakPoint, BreakPoint> {
    BreakPoint wanted;
};

struct MoveInKernel : Request<MessageType::MoveInKernel, KernelStop> {
    enum class Kind : std::uint8_t { Stay, Into, Over, Out, Continue, Search, Switch };
    std::optional<KernelMoment> from; // empty for the start of the first work-item
    Kind kind = Kind::Stay;
    std::vector<BreakPoint> breakPoints;
    Index3 item; // to switch to
};

struct Inspection {
    KernelMoment moment;
    std::uint32_t frame = 0;
    std::string expression;
};

// With no expression, all that are in scope.
struct GetVariables : Request<MessageType::GetVariables, std::vector<Variable>> {
    Inspection inspection;
};

// What each item of the group has when it comes to the same place for the same time.
struct GetAcrossGroup : Request<MessageType::GetAcrossGroup, std::vector<ItemValue>> {
    Inspection inspection;
};

struct GetKernelMemory : Request<MessageType::GetKernelMemory, MemoryRows> {
    KernelMoment moment;
    std::string name;
    std::uint64_t first = 0;
    std::uint64_t count = 0;
};

// What the user has set up in one capture. The server keeps it.
struct KernelSession {
    std::optional<KernelStop> stop;
    std::vector<KernelStop> history;
    std::vector<BreakPoint> breakPoints;
};

} // namespace stillframe::protocol
