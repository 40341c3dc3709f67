#include "wrappers/d3d/contents/own_drawing9.h"

namespace stillframe::d3d {

SavedState9::SavedState9(IDirect3DDevice9* device) : m_device(device) {
    device->CreateStateBlock(D3DSBT_ALL, m_block.put());
    for (DWORD slot = 0; slot < targetSlots9; ++slot)
        device->GetRenderTarget(slot, m_colors[slot].put());
    device->GetDepthStencilSurface(m_depth.put());
}

// The block comes last, since setting a target resets the viewport.
SavedState9::~SavedState9() {
    if (!m_block)
        return;
    for (DWORD slot = 0; slot < targetSlots9; ++slot)
        m_device->SetRenderTarget(slot, m_colors[slot]);
    m_device->SetDepthStencilSurface(m_depth);
    m_block->Apply();
}

bool drawPlainlyTo(IDirect3DDevice9* device, IDirect3DSurface9* target) {
    constexpr std::pair<D3DRENDERSTATETYPE, DWORD> plainStates[] = {
        {D3DRS_ZENABLE, FALSE},           {D3DRS_STENCILENABLE, FALSE},
        {D3DRS_ALPHATESTENABLE, FALSE},   {D3DRS_ALPHABLENDENABLE, FALSE},
        {D3DRS_SCISSORTESTENABLE, FALSE}, {D3DRS_FOGENABLE, FALSE},
        {D3DRS_SRGBWRITEENABLE, FALSE},   {D3DRS_DITHERENABLE, FALSE},
        {D3DRS_CLIPPLANEENABLE, 0},       {D3DRS_WRAP0, 0},
        {D3DRS_CULLMODE, D3DCULL_NONE},   {D3DRS_FILLMODE, D3DFILL_SOLID},
        {D3DRS_COLORWRITEENABLE, 15},     {D3DRS_MULTISAMPLEMASK, ~0U}};
    for (DWORD slot = 1; slot < targetSlots9; ++slot)
        device->SetRenderTarget(slot, nullptr);
    device->SetDepthStencilSurface(nullptr);
    for (const auto& [state, value] : plainStates)
        device->SetRenderState(state, value);
    device->SetStreamSourceFreq(0, 1);
    return SUCCEEDED(device->SetRenderTarget(0, target));
}

} // namespace stillframe::d3d
