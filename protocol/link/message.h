// The envelope of everything sent between the server and a wrapper or player. Plain values.
#pragma once

#include "protocol/data/wire.h"

namespace stillframe::protocol {

// Raised whenever a message changes; both ends come from one build, so there is no negotiation.
constexpr std::uint32_t linkVersion = 2;

constexpr std::uint32_t maxPayloadBytes = 2047U << 20;

enum class MessageType : std::uint32_t {
    // Answers; they carry the id of their request.
    Reply,
    Failure,
    Progress,
    // target_messages.h
    Hello,
    SetClock,
    SetFrameRule,
    ArmCapture,
    Cancel,
    Release,
    TraceFrame,
    GetTargetStatus,
    GetLivePicture,
    StartTake,
    DropTake,
    CaptureStarted,
    CaptureBlock,
    FrameRecorded,
    CaptureUsable,
    CaptureFinished,
    CaptureAbandoned,
    Goodbye,
    // player_messages.h
    GetEvents,
    GetFrames,
    GetTimeSpent,
    GetCallLog,
    GetDrawImage,
    GetReplayedImage,
    CheckFidelity,
    GetCounters,
    Profile,
    // profile_messages.h
    GetBounds,
    GetBindings,
    // kernel_messages.h
    GetDispatch,
    CheckKernel,
    PlaceBreakPoint,
    MoveInKernel,
    GetVariables,
    GetAcrossGroup,
    GetKernelMemory,
    // diff_messages.h
    ListOutputs,
    ReadOutput,
    ReplaceOutput,
    HashOutputs,
    // inspection_messages.h
    GetPipeline,
    GetResources,
    GetTexels,
    GetBufferData,
    GetMesh,
    // debugging_messages.h
    SetExperiments,
    CheckExperiment,
    GetOverlay,
    GetPixelHistory,
    GetAdvice,
    GetMessages,
    GetCallStack,
    // shader_messages.h
    TraceShader,
    GetShaderValues,
    FindNotFinite,
    // report_messages.h
    ListSteps,
    WriteCut,
    ExportFrame,
    TakeParcels,
    TryReplay,
    // live_objects.h
    GetLiveObjects,
};

constexpr bool isProfiling(MessageType type) {
    return type == MessageType::Profile || type == MessageType::GetBounds ||
           type == MessageType::CheckKernel;
}

// Sent as it lies in memory, followed by the payload.
struct MessageHeader {
    std::uint32_t payloadBytes = 0;
    MessageType type = MessageType::Reply;
    std::uint32_t id = 0; // chosen by the sender of a request; 0 for a notice, which has no answer
};

struct Message {
    MessageType type = MessageType::Reply;
    std::uint32_t id = 0;
    Bytes payload;
};

// The base of each request and notice. The payload of its Reply message is a `ReplyType`.
template <MessageType Type, class ReplyType = Empty>
struct Request : Empty {
    static constexpr MessageType type = Type;
    using Reply = ReplyType;
};

struct Failure {
    bool callersFault = false; // a bad value, rather than something that went wrong
    std::string message;       // cause and remedy, for the user
};

struct Progress {
    std::string activity;
    std::uint64_t done = 0;
    std::uint64_t total = 0; // 0 if unknown
};

} // namespace stillframe::protocol
