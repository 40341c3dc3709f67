// Turns exact images into pictures to look at. Any thread.
#pragma once

#include "protocol/data/image.h"

namespace stillframe::server {

struct PictureOptions {
    // The picture shrinks to fit, keeping its shape; it never grows.
    std::uint32_t maxWidth = UINT32_MAX;
    std::uint32_t maxHeight = UINT32_MAX;
    // A window ignores alpha, and many programs leave it 0, which a viewer would show as nothing.
    bool keepAlpha = false;
    bool packed = true; // on one machine, packing takes longer than sending
};

protocol::Bytes encodePng(const protocol::Image& image, const PictureOptions& options = {});

} // namespace stillframe::server
