// How Direct3D 9's surfaces and volumes belong to their textures. Any thread.
#pragma once

#include "wrappers/d3d/system/com.h"

#include <cstdint>
#include <d3d9.h>

namespace stillframe::d3d {

struct Part {
    Com<IUnknown> resource;
    std::uint32_t subresource = 0;
};

// The texture that holds the object; or else the object itself.
Part wholeOf(IUnknown* object);

// Of a flat texture, a cube map or a surface. A texture's first surface does not tell its usage.
D3DSURFACE_DESC topLevelOf(IUnknown* resource);

// The surface or volume of a texture; or else the object itself.
Com<IUnknown> partOf(IUnknown* resource, std::uint32_t subresource);

} // namespace stillframe::d3d
