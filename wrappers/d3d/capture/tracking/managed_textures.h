// A managed texture of Direct3D 9 has two copies, and the runtime uploads the program's only where
// it knows of a change. This marks the textures that were written in a way that it may miss. Any
// thread.
#pragma once

#include "wrappers/d3d/capture/live_call.h"

#include <d3d9.h>

namespace stillframe::d3d {

// Such a method must be hooked even while nobody looks.
bool writesImage9(const Method& method);
// After each call that has succeeded.
void trackManagedTextures(const LiveCall& call);

bool anyTextureMayLag();
bool mayLag(IDirect3DBaseTexture9* texture);

} // namespace stillframe::d3d
