// What the server and a wrapper say to each other. A wrapper connects at its process's first API
// call, sends Hello and waits for the answer; when the link closes, it lets the program run on.
#pragma once

#include "protocol/data/capture_info.h"
#include "protocol/data/frame_record.h"
#include "protocol/data/image.h"
#include "protocol/data/trace.h"
#include "protocol/link/message.h"

namespace stillframe::protocol {

// Holds the path of the server's Unix socket in a launched program's environment.
constexpr const char* linkVariable = "STILLFRAME_LINK";

// Set if the program is also hooked inside Wine. A wrapper below then keeps quiet in a process that
// has Direct3D, since the calls that it sees are Wine's own.
constexpr const char* yieldVariable = "STILLFRAME_YIELD";

// What ends a frame, and what a capture keeps of it.
struct FrameRule {
    std::string function;     // an API function, in any letter case; empty for a present
    std::uint64_t window = 0; // only this window's presents; 0 for any
    bool callStacks = false;
    bool shadowsMaps = false;  // hand the program a copy of mapped memory, where the API allows it
    bool allResources = false; // keep even the large ones that the frame does not use
};

struct CapturePlan {
    enum class Kind : std::uint8_t {
        Next,  // the next whole frame after skipping `first` frames; lets a held target go first
        Frame, // frame number `first`
        Draws, // from draw `first` to draw `last` of the whole run, whatever the frames
        // Dispatch `first` of `kernel`, or with 0 its next; with no name, of any kernel. The device
        // has `last` milliseconds to give its output.
        Kernel,
    };
    Kind kind = Kind::Next;
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    bool hold = true;      // stop the target after the capture, until Release
    bool stepping = false; // on a stopped clock, give each frame a sixtieth of a second
    std::string kernel;
    std::uint32_t frames = 1; // in a row
};

constexpr std::uint32_t mostCapturedFrames = 10'000;

// Looking back: the wrapper records all the time, and the server keeps the last frames.
struct LookBackRule {
    std::uint32_t frames = 0; // to keep at least; 0 for no looking back
    bool onTrigger = true;    // the key, or the program's own call
    double slowerThan = 0;    // milliseconds; 0 for no frame
    bool onFlicker = false;
    std::uint64_t megabytes = 2048; // that the kept frames may take
};

// A take is one recording: a snapshot, and the frames that follow. Several may run at once, and
// each is a capture at any of its frames' ends.
enum class TakePurpose : std::uint8_t {
    Planned,
    Triggered,  // by the program or a key, rather than by the server's plan
    Checkpoint, // a stretch of the planned take, which a player can then start at
    LookBack,
};

// Which calls a journal gets besides those that fail.
enum class TraceDetail : std::uint8_t {
    Commands, // none
    Timeline, // all but those that are too quick to time
    AllCalls,
};

// For a wrapper whose program runs kernels rather than draws frames.
struct JournalOrders {
    TraceDetail detail = TraceDetail::AllCalls;
    bool captures = true; // whether to keep all that a capture needs
    std::string path;     // of the file (journal.h), which the server has made
};

struct Welcome {
    FrameRule frameRule;
    std::optional<CapturePlan> plan;
    JournalOrders journal;
    LookBackRule lookBack;
    std::string framePage; // the path of that file (frame_page.h), which the server has made
};

struct Hello : Request<MessageType::Hello, Welcome> {
    std::uint32_t version = linkVersion;
    std::uint32_t pid = 0;
    std::string api;
    bool runsKernels = false;
    // Only from a process whose link is relayed, so that the server cannot look it up.
    std::string path;
    std::string arguments;
    std::string folder;
};

// Requests from the server. Each is answered at once, except TraceFrame.

struct SetClock : Request<MessageType::SetClock> {
    double speed = 1;
    bool realPause = false;
};

// Fails if the API has no such function or the program no such window.
struct SetFrameRule : Request<MessageType::SetFrameRule> {
    FrameRule rule;
};

// The capture itself follows as notices. Fails while another capture is planned or running.
struct ArmCapture : Request<MessageType::ArmCapture> {
    CapturePlan plan;
};

// Gives up a planned or running capture (CaptureAbandoned follows if it had started), or else
// every waiting TraceFrame (each fails).
struct Cancel : Request<MessageType::Cancel> {
    bool capture = true;
};

struct Release : Request<MessageType::Release> {};

// Answered when the next whole frame has ended. Fails if the target is held.
struct TraceFrame : Request<MessageType::TraceFrame, Trace> {};

struct Window {
    std::uint64_t id = 0;
    std::uint32_t width = 0; // 0 until the wrapper has asked the window system
    std::uint32_t height = 0;
    std::uint64_t presents = 0;
};

struct TargetStatus {
    std::uint64_t frames = 0; // ended so far
    std::uint64_t draws = 0;  // counted only under a plan of kind Draws
    bool held = false;
    std::vector<Window> windows;
    std::string likelyFrameEnd; // a function that could end the frames of one that never presents
};

struct GetTargetStatus : Request<MessageType::GetTargetStatus, TargetStatus> {};

// What the next frame shows. Fails if the target is held.
struct GetLivePicture : Request<MessageType::GetLivePicture, Image> {};

// With the next frame. A checkpoint ends the one before.
struct StartTake : Request<MessageType::StartTake> {
    TakePurpose purpose = TakePurpose::LookBack;
};

// Ends a take that looks back, with no notice.
struct DropTake : Request<MessageType::DropTake> {
    std::uint32_t take = 0;
};

// Notices from the wrapper. A take is CaptureStarted, blocks for the file in order with a
// FrameRecorded after each frame, then CaptureFinished or CaptureAbandoned. The program or a key
// press can start one that the server did not ask for; such a capture does not hold the target.
struct CaptureStarted : Request<MessageType::CaptureStarted> {
    TakePurpose purpose = TakePurpose::Planned;
    std::uint32_t take = 0;
    std::uint32_t frames = 1;          // that it is to have, if it is planned
    std::optional<std::uint32_t> tail; // which of the frame page's it uses
    std::uint64_t firstFrame = 0;
};

struct CaptureBlock : Request<MessageType::CaptureBlock> {
    BlockType blockType = BlockType::End;
    std::uint32_t take = 0;
    Bytes bytes;
};

struct FrameRecorded : Request<MessageType::FrameRecorded> {
    std::uint32_t take = 0;
    FrameRecord record;
};

// The blocks so far make a capture, which is worth keeping if the program dies before the rest.
struct CaptureUsable : Request<MessageType::CaptureUsable> {};

struct CaptureFinished : Request<MessageType::CaptureFinished> {
    bool held = false;
};

struct CaptureAbandoned : Request<MessageType::CaptureAbandoned> {
    std::string reason;
    std::uint32_t take = 0;
};

// Sent from exit(). A program that crashes, calls _exit, or exits within a recorded call sends
// none.
struct Goodbye : Request<MessageType::Goodbye> {
    TargetStatus status;
};

} // namespace stillframe::protocol
