// What a draw does, as far as its call tells. Any thread.
#pragma once

#include "wrappers/gl/replay/capture_file.h"

namespace stillframe::gl {

enum class DrawKind : std::uint8_t {
    Geometry, // a display list too, whatever it holds
    Pixels,   // makes fragments with no vertices, as glBitmap does
    Transfer, // a clear or a copy, which no shader of the program takes part in
    Dispatch,
};

inline Call callOf(const CaptureFile& file, std::uint32_t draw) {
    return file.calls()[file.draw(draw).begin];
}

inline DrawKind kindOf(Call call) {
    const std::string_view name = call.command().name;
    if (name.starts_with("glClear") || name.starts_with("glBlit") || name == "glAccum")
        return DrawKind::Transfer;
    if (name == "glDrawPixels" || name == "glCopyPixels" || name == "glBitmap")
        return DrawKind::Pixels;
    return name.starts_with("glDispatch") ? DrawKind::Dispatch : DrawKind::Geometry;
}

} // namespace stillframe::gl
