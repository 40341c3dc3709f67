#include "wrappers/d3d/replay/back_buffers.h"

#include "wrappers/d3d/replay/devices.h"

#include <d3d11.h>

namespace stillframe::d3d {

BackBuffers::BackBuffers(const CaptureFile& file) {
    for (const Call& call : file.objects) {
        if (!call.method->has(Trait::MakesColorView))
            continue;
        // Each description of a view starts with its format.
        for (const DXGI_FORMAT format : call.items<DXGI_FORMAT>(2))
            if (format == DXGI_FORMAT_R8G8B8A8_UNORM_SRGB ||
                format == DXGI_FORMAT_B8G8R8A8_UNORM_SRGB)
                m_viewedAsSrgb.insert(Ref(call.arguments[1]));
    }
}

Com<IUnknown> BackBuffers::make(const Call& call, IUnknown* device) {
    if (call.id() != Id::ID3D11Device_CreateTexture2D || !m_viewedAsSrgb.contains(outputOf(call)) ||
        call.items<D3D11_TEXTURE2D_DESC>(1).empty())
        return {};
    const D3D11_TEXTURE2D_DESC& texture = call.items<D3D11_TEXTURE2D_DESC>(1)[0];
    const auto dxgi = as<IDXGIDevice>(device);
    if (!dxgi || (texture.Format != DXGI_FORMAT_R8G8B8A8_UNORM &&
                  texture.Format != DXGI_FORMAT_B8G8R8A8_UNORM))
        return {};
    DXGI_SWAP_CHAIN_DESC desc{{texture.Width, texture.Height, {}, texture.Format},
                              texture.SampleDesc,
                              DXGI_USAGE_RENDER_TARGET_OUTPUT,
                              2,
                              hiddenWindow(),
                              TRUE,
                              DXGI_SWAP_EFFECT_FLIP_SEQUENTIAL};
    if ((texture.BindFlags & D3D11_BIND_SHADER_RESOURCE) != 0)
        desc.BufferUsage |= DXGI_USAGE_SHADER_INPUT;
    Com<IDXGIAdapter> adapter;
    Com<IDXGIFactory> factory;
    Com<IDXGISwapChain> chain;
    Com<ID3D11Texture2D> buffer;
    if (FAILED(dxgi->GetAdapter(adapter.put())) ||
        FAILED(adapter->GetParent(IID_PPV_ARGS(factory.put()))) ||
        FAILED(factory->CreateSwapChain(device, &desc, chain.put())) ||
        FAILED(chain->GetBuffer(0, IID_PPV_ARGS(buffer.put()))))
        return {};
    m_chains.emplace_back(static_cast<IDXGISwapChain*>(chain));
    return Com<IUnknown>(static_cast<ID3D11Texture2D*>(buffer));
}

} // namespace stillframe::d3d
