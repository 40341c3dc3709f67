// Why a picture is wrong (docs/debugging.md). The player's thread.
#pragma once

#include "player/backend.h"
#include "protocol/link/debugging_messages.h"

namespace stillframe::player {

protocol::Image overlayPicture(Backend& backend, const protocol::GetOverlay& request);
protocol::PixelHistory pixelHistory(Backend& backend, const protocol::GetPixelHistory& request);
// In no order: the server ranks them.
Findings advise(Backend& backend, bool quick = false);
// Throws BadRequest with the cause, if it could not work.
protocol::Empty checkExperiment(Backend& backend, const protocol::CheckExperiment& request);

// The colours; or with none the depth, as output 0.
std::vector<Attachment> imagesOf(const Attachments& attachments);
// Output 0 stands for the first. Throws BadRequest if there is no such one.
std::uint32_t chooseOutput(const Attachments& attachments, DrawId draw, std::uint32_t output);
// From a user's pixel, whose rows count from the top. Throws BadRequest if it lies outside.
Point choosePixel(const Backend& backend, Size size, std::uint32_t x, std::uint32_t y);

} // namespace stillframe::player
