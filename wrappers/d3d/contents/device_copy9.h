// A lock of a managed texture gives the program's copy. The device's can only be sampled, so this
// draws it, and then puts the device's state back. Within a scene, on a thread that may use it.
#pragma once

#include "wrappers/d3d/contents/resource.h"

#include <d3d9.h>

namespace stillframe::d3d {

// Hands out each subresource in the texture's format; or none, if that cannot be had from samples.
void readDeviceCopy(IDirect3DBaseTexture9* texture,
                    const std::function<void(std::uint32_t subresource, Bytes)>& take);

} // namespace stillframe::d3d
