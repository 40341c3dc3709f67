// What a draw does, as far as its first call tells. Any thread.
#pragma once

#include "wrappers/gl/backend/inspect/draw_calls.h"

namespace stillframe::gl {

inline Call callOf(const CaptureFile& file, std::uint32_t draw) {
    return file.calls()[file.draw(draw).begin];
}

// A display list counts as geometry, whatever it holds.
inline DrawKind kindOf(Call call) {
    const DrawKind kind = drawKindOf(call);
    return kind == DrawKind::None ? DrawKind::Geometry : kind;
}

// Whether no shader of the program takes part in it.
inline bool clearsOrCopies(DrawKind kind) {
    return kind != DrawKind::Geometry && kind != DrawKind::Pixels && kind != DrawKind::Dispatch;
}

} // namespace stillframe::gl
