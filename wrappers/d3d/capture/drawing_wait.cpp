#include "wrappers/d3d/capture/drawing_wait.h"

#include "wrappers/d3d/state/targets.h"

#include <d3d11.h>
#include <d3d9.h>

namespace stillframe::d3d {

void awaitDrawing(IUnknown* image) {
    if (const auto nine = as<IDirect3DResource9>(image)) {
        Com<IDirect3DDevice9> device;
        Com<IDirect3DQuery9> event;
        if (SUCCEEDED(nine->GetDevice(device.put())) &&
            SUCCEEDED(device->CreateQuery(D3DQUERYTYPE_EVENT, event.put())) &&
            SUCCEEDED(event->Issue(D3DISSUE_END)))
            while (event->GetData(nullptr, 0, D3DGETDATA_FLUSH) == S_FALSE)
                SwitchToThread();
    } else if (const auto eleven = as<ID3D11Resource>(image)) {
        Com<ID3D11Device> device;
        eleven->GetDevice(device.put());
        const Com<ID3D11DeviceContext> context = contextOf(device);
        const D3D11_QUERY_DESC desc{D3D11_QUERY_EVENT};
        Com<ID3D11Query> event;
        if (!context || FAILED(device->CreateQuery(&desc, event.put())))
            return;
        context->End(event);
        while (context->GetData(event, nullptr, 0, 0) == S_FALSE)
            SwitchToThread();
    }
}

} // namespace stillframe::d3d
