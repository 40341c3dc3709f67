// A capture, read into calls. Constant once made.
#pragma once

#include "player/recording.h"
#include "wrappers/d3d/calls/call.h"

namespace stillframe::d3d {

// Each starts with its type.
using StoredBlocks = std::vector<Bytes>;

std::uint32_t typeOfBlock(const Bytes& block);
ByteView bodyOfBlock(const Bytes& block);
// The method of each stored number.
std::vector<const Method*> methodTableOf(const StoredBlocks& blocks);

// As the bridge sends them, before the first request.
StoredBlocks receiveBlocks();

// Where the presented picture came from.
struct PictureSource {
    Ref resource = 0;
    std::uint32_t subresource = 0;
    std::uint32_t slice = 0;
    std::uint32_t format = 0; // of DXGI; 0 for the resource's own

    static auto fields(auto& self) {
        return std::tie(self.resource, self.subresource, self.slice, self.format);
    }
};

struct CaptureFile {
    // Throws WireError if the blocks are no capture.
    explicit CaptureFile(StoredBlocks blocks);

    // Draws count from 1. Throws BadRequest if there is no such one.
    const Call& draw(std::uint32_t number) const;

    protocol::CaptureInfo info;
    std::vector<protocol::FrameRecord> records;
    std::vector<protocol::Image> pictures;
    std::vector<PictureSource> pictureSources; // one for each frame
    std::vector<Call> objects;
    std::vector<Call> contents;
    std::vector<Call> state;
    std::vector<Call> frame;
    player::DrawList draws;
};

// False for a call that failed, or is only in the log.
bool isRun(const Call& call);

// Each Ref among the inputs, with the object whose method it is.
void forEachInput(const Call& call, const std::function<void(Ref)>& visit);
// The object that a call of the Objects block makes; 0 if it makes none.
Ref outputOf(const Call& call);

} // namespace stillframe::d3d
