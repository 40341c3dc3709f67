// What engines of Direct3D 11.1 do.
#include "tests/programs/d3d/modern/device.h"

#if VERSION == 11
namespace scenes {
namespace {

// Only a swap chain of the flip model may be viewed in another format than its own.
const Scene flipSrgb("flip_srgb", 1, []() -> Frame {
    DXGI_SWAP_CHAIN_DESC desc;
    IDXGIFactory* factory = nullptr;
    CHECK(chain->GetDesc(&desc));
    CHECK(chain->GetParent(IID_PPV_ARGS(&factory)));
    context->ClearState();
    window->Release();
    chain->Release();
    context->Flush();
    desc.BufferCount = 2;
    desc.SwapEffect = DXGI_SWAP_EFFECT_FLIP_SEQUENTIAL;
    CHECK(factory->CreateSwapChain(device, &desc, &chain));
    ID3D11Texture2D* back = nullptr;
    CHECK(chain->GetBuffer(0, IID_PPV_ARGS(&back)));
    const D3D11_RENDER_TARGET_VIEW_DESC view{DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
                                             D3D11_RTV_DIMENSION_TEXTURE2D};
    CHECK(device->CreateRenderTargetView(back, &view, &window));
    return [](int frame) {
        bindUsual();
        context->ClearRenderTargetView(window, hue(frame + 1).data());
        drawQuad(tile(0), hue(frame));
    };
});

// An overlay draws in a state of its own. What the program bound before it must be bound after it.
const Scene contextState("context_state", 3, []() -> Frame {
    ID3D11Device1* newDevice = nullptr;
    ID3D11DeviceContext1* newContext = nullptr;
    ID3DDeviceContextState* overlay = nullptr;
    CHECK(device->QueryInterface(&newDevice));
    CHECK(context->QueryInterface(&newContext));
    const D3D_FEATURE_LEVEL level = device->GetFeatureLevel();
    CHECK(newDevice->CreateDeviceContextState(0, &level, 1, D3D11_SDK_VERSION,
                                              __uuidof(ID3D11Device), nullptr, &overlay));
    TextureView* texture = viewOf(makeTexture(square(4), noise(16, 1)));
    return [=](int frame) {
        context->ClearRenderTargetView(window, black.data());
        context->ClearDepthStencilView(depthView, D3D11_CLEAR_DEPTH, 1, 0);
        drawQuad(tile(0), hue(frame));
        ID3DDeviceContextState* own = nullptr;
        newContext->SwapDeviceContextState(overlay, &own);
        if (frame == 1)
            bindUsual();
        drawQuad(tile(1), hue(frame + 1), texture);
        newContext->SwapDeviceContextState(own, nullptr);
        own->Release();
        drawQuad(tile(2), hue(frame + 2));
    };
});

// Its time goes to calls that are no draws.
const Scene transfers("transfers", 1, []() -> Frame {
    constexpr UINT size = 1024;
    ID3D11Texture2D* source = makeTexture(square(size));
    D3D11_TEXTURE2D_DESC readable = square(size, 0);
    readable.Usage = D3D11_USAGE_STAGING;
    readable.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    ID3D11Texture2D* staging = makeTexture(readable);
    return [=, texels = noise(std::size_t{size} * size, 1)](int frame) {
        context->ClearRenderTargetView(window, hue(frame).data());
        context->UpdateSubresource(source, 0, nullptr, texels.data(), size * 4, 0);
        context->CopyResource(staging, source);
        D3D11_MAPPED_SUBRESOURCE mapped;
        CHECK(context->Map(staging, 0, D3D11_MAP_READ, 0, &mapped));
        context->Unmap(staging, 0);
        makeTexture(square(size), texels)->Release();
    };
});

} // namespace
} // namespace scenes
#endif
