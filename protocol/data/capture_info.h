// What any capture says about itself, whatever its API, and the kinds of block it is made of.
// Plain values; any thread.
#pragma once

#include "protocol/data/wire.h"

namespace stillframe::protocol {

// Stored in captures: never renumber. Values from FirstApiBlock up belong to the API's wrapper.
enum class BlockType : std::uint32_t {
    End = 0,        // written by the container itself
    Info = 1,       // encodeCaptureInfo; the last one holds
    Presented = 2,  // an encoded Image, for each frame that has one
    Frame = 3,      // a FrameRecord, for each frame
    Checkpoint = 4, // a Checkpoint of container.h
    Spare = 5,      // whatever a checkpoint lists it as; no part of the capture otherwise
    FirstApiBlock = 256,
};

struct CaptureInfo {
    std::string api;
    std::string program; // the executable's path
    std::string arguments;
    std::uint32_t pid = 0;
    std::uint32_t addressBits = 64;
    std::uint64_t frame = 0; // the first
    std::string vendor;
    std::string renderer;
    std::string driverVersion;
    std::vector<std::string> environment; // NAME=value, only the variables that steer drivers
    std::vector<std::string> warnings;    // what could not be captured
};

// Stored as named values, so that a release can add one without a new file version.
Bytes encodeCaptureInfo(const CaptureInfo& info);
CaptureInfo decodeCaptureInfo(ByteView bytes);

} // namespace stillframe::protocol
