// What `reduce` and `export` ask of a player. Each takes one for itself, since a large answer waits
// there as parcels. Plain values.
#pragma once

#include "protocol/data/capture_info.h"
#include "protocol/data/image.h"
#include "protocol/data/steps.h"
#include "protocol/link/message.h"

namespace stillframe::protocol {

// A block of a capture, or a file of an exported program.
struct Parcel {
    BlockType type = BlockType::End;
    std::string path; // with forward slashes
    Bytes bytes;
};

// Up to the end of that frame, or with 0 the last. Later requests are about these steps.
struct ListSteps : Request<MessageType::ListSteps, StepList> {
    std::uint64_t frame = 0;
};

// Leaves the API's own blocks of a capture that has one frame.
struct WriteCut : Request<MessageType::WriteCut> {
    Cut cut;
};

// Leaves the files, and says what they lack.
struct ExportFrame : Request<MessageType::ExportFrame, std::vector<std::string>> {
    std::uint64_t frame = 0;
};

// The next few that were left; none at the end.
struct TakeParcels : Request<MessageType::TakeParcels, std::vector<Parcel>> {};

// How far a replay must keep the API's rules. Each includes those before it.
enum class Soundness : std::uint8_t { Any, ReadsOwnMemory, RaisesNoError };

struct TriedReplay {
    bool sound = true; // or else it stopped short of the call at fault
    std::optional<Image> picture;
    std::optional<std::uint32_t> lostAtDraw; // the driver gave up; 0 if the draw is not known
};

struct TryReplay : Request<MessageType::TryReplay, TriedReplay> {
    std::uint64_t frame = 0;
    Soundness soundness = Soundness::Any;
};

} // namespace stillframe::protocol
