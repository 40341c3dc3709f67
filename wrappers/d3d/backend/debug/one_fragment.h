// Singles out one of a draw's fragments at a pixel. Wine gives a pixel shader no primitive's
// number, and Direct3D 9 has none, so no shader identifies a fragment: the stencil tells its face,
// and drawing less and less of the draw its primitive.
#pragma once

#include "player/variant.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

player::Result runOneFragment(Replayer& replayer, const player::Variant& variant);

} // namespace stillframe::d3d
