#include "tests/programs/d3d/one_fault.h"

#include "tests/programs/d3d/nine/device.h"

namespace scenes {
namespace {

void drawTintedSquare(float x, float y, std::array<float, 3> color) {
    device->SetTextureStageState(0, D3DTSS_COLOROP, D3DTOP_SELECTARG1);
    device->SetTextureStageState(0, D3DTSS_COLORARG1, D3DTA_TFACTOR);
    device->SetRenderState(D3DRS_TEXTUREFACTOR,
                           D3DCOLOR_COLORVALUE(color[0], color[1], color[2], 1));
    draw(quad(x, y, x + 16, y + 16));
}

const Scene oneFault("one_fault", 0, [] {
    return steadyScene(
        {[] {
             bindUsual();
             clear();
         },
         drawTintedSquare,
         [code = compile("ps_2_0\n mov oC0, c0\n", "asm")] {
             IDirect3DPixelShader9* spare = nullptr;
             CHECK(device->CreatePixelShader(code.data(), &spare));
             spare->Release();
         },
         [] { device->SetTransform(D3DTS_VIEW, reinterpret_cast<const D3DMATRIX*>(16)); }});
});

} // namespace
} // namespace scenes
