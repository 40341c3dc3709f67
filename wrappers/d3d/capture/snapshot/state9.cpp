#include "wrappers/d3d/capture/snapshot/snapshot.h"
#include "wrappers/d3d/capture/tracking/objects.h"
#include "wrappers/d3d/state/slots9.h"
#include "wrappers/d3d/system/com.h"

namespace stillframe::d3d {
namespace {

struct StateWriter9 {
    IDirect3DDevice9* device;
    const CallWriter& out;

    // A value that has a getter and a setter with the same keys.
    template <class Value, class... Keys>
    void byValue(Id get, Id set, Keys... keys) const {
        if (Value value{}; SUCCEEDED(HRESULT(callMethod(get, device, keys..., &value))))
            out.add(set, device, keys..., value);
    }
    template <class Value, class... Keys>
    void byPointer(Id get, Id set, Keys... keys) const {
        if (Value value{}; SUCCEEDED(HRESULT(callMethod(get, device, keys..., &value))))
            out.add(set, device, keys..., &value);
    }
    template <class... Keys>
    void object(Id get, Id set, Keys... keys) const {
        Com<IUnknown> bound;
        callMethod(get, device, keys..., bound.put());
        out.add(set, device, keys..., bound.get());
    }
    void constants(Id get, Id set, UINT count) const {
        std::vector<DWORD> values(count * 4);
        if (SUCCEEDED(HRESULT(callMethod(get, device, 0, values.data(), count))))
            out.add(set, device, 0, values.data(), count);
    }

#define BOTH(name) Id::IDirect3DDevice9_Get##name, Id::IDirect3DDevice9_Set##name
    // Setting a target resets the viewport and the scissor, so they follow.
    void targets() const {
        for (DWORD slot = 0; slot < 4; ++slot)
            object(BOTH(RenderTarget), slot);
        object(BOTH(DepthStencilSurface));
        byPointer<D3DVIEWPORT9>(BOTH(Viewport));
        byPointer<RECT>(BOTH(ScissorRect));
    }

    // DXVK gives a code for a program's own declaration too, which need not say the same. A runtime
    // keeps one declaration for each code.
    bool isDeclaredBy(DWORD fvf) const {
        Com<IDirect3DVertexDeclaration9> own;
        Com<IDirect3DVertexDeclaration9> ofCode;
        device->GetVertexDeclaration(own.put());
        device->SetFVF(fvf);
        device->GetVertexDeclaration(ofCode.put());
        if (own.get() != ofCode.get())
            device->SetVertexDeclaration(own);
        return own.get() == ofCode.get();
    }

    void inputs() const {
        DWORD fvf = 0;
        if (device->GetFVF(&fvf); fvf != 0 && isDeclaredBy(fvf))
            out.add(Id::IDirect3DDevice9_SetFVF, device, fvf);
        else
            object(BOTH(VertexDeclaration));
        for (UINT stream = 0; stream < streams9; ++stream) {
            Com<IDirect3DVertexBuffer9> buffer;
            UINT offset = 0;
            UINT stride = 0;
            device->GetStreamSource(stream, buffer.put(), &offset, &stride);
            out.add(Id::IDirect3DDevice9_SetStreamSource, device, stream, buffer.get(), offset,
                    stride);
            byValue<UINT>(BOTH(StreamSourceFreq), stream);
        }
        object(BOTH(Indices));
    }

    void shaders() const {
        D3DDEVICE_CREATION_PARAMETERS creation{};
        device->GetCreationParameters(&creation);
        if ((creation.BehaviorFlags & D3DCREATE_MIXED_VERTEXPROCESSING) != 0)
            out.add(Id::IDirect3DDevice9_SetSoftwareVertexProcessing, device,
                    device->GetSoftwareVertexProcessing());
        object(BOTH(VertexShader));
        object(BOTH(PixelShader));
        constants(BOTH(VertexShaderConstantF), vertexConstants9);
        constants(BOTH(VertexShaderConstantI), wholeConstants9);
        constants(BOTH(VertexShaderConstantB), wholeConstants9);
        constants(BOTH(PixelShaderConstantF), pixelConstants9);
        constants(BOTH(PixelShaderConstantI), wholeConstants9);
        constants(BOTH(PixelShaderConstantB), wholeConstants9);
    }

    void fixedFunction() const {
        for (const Constant& transform : typeNamed("D3DTRANSFORMSTATETYPE").constants)
            byPointer<D3DMATRIX>(BOTH(Transform), transform.value);
        for (DWORD index = 0; index < 256; ++index)
            byPointer<D3DMATRIX>(BOTH(Transform), D3DTS_WORLDMATRIX(index));
        byPointer<D3DMATERIAL9>(BOTH(Material));
        for (const DWORD index : lightIndices()) {
            byPointer<D3DLIGHT9>(BOTH(Light), index);
            BOOL enabled = FALSE;
            device->GetLightEnable(index, &enabled);
            out.add(Id::IDirect3DDevice9_LightEnable, device, index, enabled);
        }
        for (DWORD plane = 0; plane < clipPlanes9; ++plane)
            byPointer<std::array<float, 4>>(BOTH(ClipPlane), plane);
    }

    void states() const {
        for (const Constant& state : typeNamed("D3DRENDERSTATETYPE").constants)
            byValue<DWORD>(BOTH(RenderState), state.value);
        for (const Constant& state : typeNamed("D3DTEXTURESTAGESTATETYPE").constants)
            for (DWORD stage = 0; stage < textureStages9; ++stage)
                byValue<DWORD>(BOTH(TextureStageState), stage, state.value);
        for (const Constant& state : typeNamed("D3DSAMPLERSTATETYPE").constants)
            for (const DWORD sampler : samplers9)
                byValue<DWORD>(BOTH(SamplerState), sampler, state.value);
        for (const DWORD sampler : samplers9)
            object(BOTH(Texture), sampler);
    }
#undef BOTH
};

} // namespace

void writeState9(IUnknown* device, const CallWriter& out) {
    const auto nine = as<IDirect3DDevice9>(device);
    const StateWriter9 writer{nine, out};
    writer.targets();
    writer.inputs();
    writer.shaders();
    writer.fixedFunction();
    writer.states();
}

} // namespace stillframe::d3d
