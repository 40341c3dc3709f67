// Lends a device of Direct3D 9 to a draw of Stillframe's own. On a thread that may use it.
#pragma once

#include "wrappers/d3d/system/com.h"

#include <d3d9.h>

#include <array>

namespace stillframe::d3d {

constexpr DWORD targetSlots9 = 4;

// Puts all state back when it ends.
class SavedState9 {
public:
    explicit SavedState9(IDirect3DDevice9* device);
    SavedState9(const SavedState9&) = delete;
    SavedState9& operator=(const SavedState9&) = delete;
    ~SavedState9();

    bool isWhole() const { return bool(m_block); }

private:
    IDirect3DDevice9* m_device;
    Com<IDirect3DStateBlock9> m_block;
    std::array<Com<IDirect3DSurface9>, targetSlots9> m_colors;
    Com<IDirect3DSurface9> m_depth;
};

// To that target alone, with no test, blending, fog or instances. False if it cannot be bound.
bool drawPlainlyTo(IDirect3DDevice9* device, IDirect3DSurface9* target);

} // namespace stillframe::d3d
