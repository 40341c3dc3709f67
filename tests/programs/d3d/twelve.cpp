// Direct3D 12: a blue background, and a triangle from the top left that is half red and all green.
#include "tests/programs/d3d/scene.h"

#include <d3d12.h>
#include <dxgi1_4.h>

namespace scenes {
namespace {

constexpr DXGI_FORMAT format = DXGI_FORMAT_R8G8B8A8_UNORM;

ID3D12PipelineState* newPipeline(ID3D12Device* device, ID3D12RootSignature* signature) {
    const std::vector<DWORD> vertex =
        compile("float4 main(uint id : SV_VertexID) : SV_Position {"
                "    float n = id; return float4(2 * n * (2 - n) - 1, 1 - n * (n - 1), 0, 1); }",
                "vs_4_0");
    const std::vector<DWORD> pixel =
        compile("float4 main() : SV_Target { return float4(0.5, 1, 0, 1); }", "ps_4_0");
    D3D12_GRAPHICS_PIPELINE_STATE_DESC state{};
    state.pRootSignature = signature;
    state.VS = {vertex.data(), vertex.size() * 4};
    state.PS = {pixel.data(), pixel.size() * 4};
    state.BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL;
    state.SampleMask = 1;
    state.RasterizerState = {D3D12_FILL_MODE_SOLID, D3D12_CULL_MODE_NONE};
    state.PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
    state.NumRenderTargets = 1;
    state.RTVFormats[0] = format;
    state.SampleDesc.Count = 1;
    ID3D12PipelineState* pipeline = nullptr;
    CHECK(device->CreateGraphicsPipelineState(&state, IID_PPV_ARGS(&pipeline)));
    return pipeline;
}

ID3D12RootSignature* newSignature(ID3D12Device* device) {
    const D3D12_ROOT_SIGNATURE_DESC empty{};
    ID3DBlob* code = nullptr;
    CHECK(lookUp<decltype(D3D12SerializeRootSignature)>("d3d12.dll", "D3D12SerializeRootSignature")(
        &empty, D3D_ROOT_SIGNATURE_VERSION_1_0, &code, nullptr));
    ID3D12RootSignature* signature = nullptr;
    CHECK(device->CreateRootSignature(0, code->GetBufferPointer(), code->GetBufferSize(),
                                      IID_PPV_ARGS(&signature)));
    return signature;
}

IDXGISwapChain3* newSwapChain(IDXGIFactory2* factory, ID3D12CommandQueue* queue) {
    DXGI_SWAP_CHAIN_DESC1 shape{side, side, format};
    shape.SampleDesc.Count = 1;
    shape.BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT;
    shape.BufferCount = 2;
    shape.SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD;
    HWND window = CreateWindowW(L"STATIC", L"", WS_POPUP | WS_VISIBLE, 0, 0, side, side, nullptr,
                                nullptr, nullptr, nullptr);
    IDXGISwapChain1* first = nullptr;
    IDXGISwapChain3* chain = nullptr;
    CHECK(factory->CreateSwapChainForHwnd(queue, window, &shape, nullptr, nullptr, &first));
    CHECK(first->QueryInterface(IID_PPV_ARGS(&chain)));
    return chain;
}

void moveTo(ID3D12GraphicsCommandList* list, ID3D12Resource* image, D3D12_RESOURCE_STATES from,
            D3D12_RESOURCE_STATES to) {
    D3D12_RESOURCE_BARRIER barrier{};
    barrier.Transition = {image, 0, from, to};
    list->ResourceBarrier(1, &barrier);
}

const Scene twelve("twelve", -1, []() -> Frame {
    IDXGIFactory2* factory = nullptr;
    ID3D12Device* device = nullptr;
    ID3D12CommandQueue* queue = nullptr;
    ID3D12CommandAllocator* allocator = nullptr;
    ID3D12GraphicsCommandList* list = nullptr;
    ID3D12DescriptorHeap* views = nullptr;
    ID3D12Fence* fence = nullptr;
    const auto create = lookUp<decltype(D3D12CreateDevice)>("d3d12.dll", "D3D12CreateDevice");
    CHECK(lookUp<decltype(CreateDXGIFactory1)>("dxgi.dll",
                                               "CreateDXGIFactory1")(IID_PPV_ARGS(&factory)));
    CHECK(create(nullptr, D3D_FEATURE_LEVEL_11_0, IID_PPV_ARGS(&device)));
    const D3D12_COMMAND_QUEUE_DESC direct{};
    const D3D12_DESCRIPTOR_HEAP_DESC oneTarget{D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1};
    CHECK(device->CreateCommandQueue(&direct, IID_PPV_ARGS(&queue)));
    CHECK(device->CreateCommandAllocator(direct.Type, IID_PPV_ARGS(&allocator)));
    CHECK(device->CreateCommandList(0, direct.Type, allocator, nullptr, IID_PPV_ARGS(&list)));
    CHECK(device->CreateDescriptorHeap(&oneTarget, IID_PPV_ARGS(&views)));
    CHECK(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(&fence)));
    IDXGISwapChain3* chain = newSwapChain(factory, queue);
    ID3D12RootSignature* signature = newSignature(device);
    ID3D12PipelineState* pipeline = newPipeline(device, signature);
    const D3D12_CPU_DESCRIPTOR_HANDLE view = views->GetCPUDescriptorHandleForHeapStart();
    const D3D12_VIEWPORT viewport{0, 0, side, side, 0, 1};
    const D3D12_RECT scissor{0, 0, side, side};
    const float blue[] = {0, 0, 1, 1};
    for (UINT64 frame = 1;; ++frame) {
        ID3D12Resource* image = nullptr;
        CHECK(chain->GetBuffer(chain->GetCurrentBackBufferIndex(), IID_PPV_ARGS(&image)));
        image->SetName(L"back buffer");
        device->CreateRenderTargetView(image, nullptr, view);
        moveTo(list, image, D3D12_RESOURCE_STATE_PRESENT, D3D12_RESOURCE_STATE_RENDER_TARGET);
        list->ClearRenderTargetView(view, blue, 0, nullptr);
        list->OMSetRenderTargets(1, &view, FALSE, nullptr);
        list->SetGraphicsRootSignature(signature);
        list->SetPipelineState(pipeline);
        list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
        list->RSSetViewports(1, &viewport);
        list->RSSetScissorRects(1, &scissor);
        list->DrawInstanced(3, 1, 0, 0);
        moveTo(list, image, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_PRESENT);
        CHECK(list->Close());
        ID3D12CommandList* lists[] = {list};
        queue->ExecuteCommandLists(1, lists);
        CHECK(chain->Present(0, 0));
        CHECK(queue->Signal(fence, frame));
        while (fence->GetCompletedValue() < frame)
            Sleep(1);
        image->Release();
        CHECK(allocator->Reset());
        CHECK(list->Reset(allocator, nullptr));
    }
});

} // namespace
} // namespace scenes
