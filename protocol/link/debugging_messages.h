// What the server asks of a player to learn why a picture is wrong, and the experiments that change
// a replay. Plain values, in no API's terms.
#pragma once

#include "protocol/data/debugging_data.h"
#include "protocol/link/message.h"

namespace stillframe::protocol {

// Replaces those in effect. Sent before any other request to a player that has not had them.
struct SetExperiments : Request<MessageType::SetExperiments> {
    std::vector<Experiment> experiments;
};

// Fails, saying why, if it could not be added to those in effect.
struct CheckExperiment : Request<MessageType::CheckExperiment> {
    Experiment experiment;
};

// The picture after a draw, with the overlay on it.
struct GetOverlay : Request<MessageType::GetOverlay, Image> {
    std::uint32_t draw = 0;
    Overlay overlay = Overlay::Draw;
    // Which of the draw's colour targets. With none: the first, but NaNs are looked for in all.
    std::optional<std::uint32_t> output;
    std::uint32_t firstOfPass = 0; // for OnlyPass
};

// Of the whole frame. The image is a target of that draw; for draw 0, the frame's own picture.
struct GetPixelHistory : Request<MessageType::GetPixelHistory, PixelHistory> {
    std::uint32_t draw = 0;
    std::uint32_t output = 0; // which of the draw's colour targets
    std::uint32_t x = 0;
    std::uint32_t y = 0;                // from the top
    std::optional<std::uint32_t> layer; // of a layered target
};

struct GetAdvice : Request<MessageType::GetAdvice, std::vector<Finding>> {
    bool quick = false; // only what calls and state tell, with no draw run a second time
};

// The calls that raised an error, or about which the driver had something to say.
struct GetMessages : Request<MessageType::GetMessages, std::vector<CallNote>> {};

struct GetCallStack : Request<MessageType::GetCallStack, CallNote> {
    std::uint32_t draw = 0;
};

} // namespace stillframe::protocol
