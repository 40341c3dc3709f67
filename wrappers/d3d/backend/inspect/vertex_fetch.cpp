// Reads a draw's layout, buffers and arguments into a VertexFetch.
#include "player/player_loop.h"
#include "wrappers/d3d/backend/inspect/mesh.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/state/state11.h"
#include "wrappers/d3d/system/text.h"

#include <d3d9.h>

namespace stillframe::d3d {
namespace {

Bytes bufferFrom(IUnknown* buffer, std::size_t offset) {
    const std::unique_ptr<Resource> resource = openResource(buffer);
    Bytes bytes = resource ? resource->contents(0).value_or(Bytes()) : Bytes();
    bytes.erase(bytes.begin(), bytes.begin() + std::min(offset, bytes.size()));
    return bytes;
}

const Format& formatOfDeclared(BYTE type) {
    // Its two formats of ten bits have no fourth component.
    const auto tenBits = [](Encoding how) {
        return Format{
            0, "", 4, 1, 1, 0, {{'R', 0, 10, how}, {'G', 10, 10, how}, {'B', 20, 10, how}}};
    };
    static const Format tens[] = {tenBits(Encoding::Uint), tenBits(Encoding::Snorm)};
    constexpr DXGI_FORMAT like[] = {DXGI_FORMAT_R32_FLOAT,
                                    DXGI_FORMAT_R32G32_FLOAT,
                                    DXGI_FORMAT_R32G32B32_FLOAT,
                                    DXGI_FORMAT_R32G32B32A32_FLOAT,
                                    DXGI_FORMAT_B8G8R8A8_UNORM,
                                    DXGI_FORMAT_R8G8B8A8_UINT,
                                    DXGI_FORMAT_R16G16_SINT,
                                    DXGI_FORMAT_R16G16B16A16_SINT,
                                    DXGI_FORMAT_R8G8B8A8_UNORM,
                                    DXGI_FORMAT_R16G16_SNORM,
                                    DXGI_FORMAT_R16G16B16A16_SNORM,
                                    DXGI_FORMAT_R16G16_UNORM,
                                    DXGI_FORMAT_R16G16B16A16_UNORM,
                                    DXGI_FORMAT_UNKNOWN,
                                    DXGI_FORMAT_UNKNOWN,
                                    DXGI_FORMAT_R16G16_FLOAT,
                                    DXGI_FORMAT_R16G16B16A16_FLOAT};
    if (type == D3DDECLTYPE_UDEC3 || type == D3DDECLTYPE_DEC3N)
        return tens[type - D3DDECLTYPE_UDEC3];
    return dxgiFormat(type < std::size(like) ? like[type] : DXGI_FORMAT_UNKNOWN);
}

void readStreams9(IDirect3DDevice9* device, bool instanced, VertexFetch& fetch) {
    Com<IDirect3DVertexDeclaration9> declaration;
    D3DVERTEXELEMENT9 elements[MAXD3DDECLLENGTH + 1];
    UINT count = 1;
    if (device->GetVertexDeclaration(declaration.put()); declaration)
        declaration->GetDeclaration(elements, &count);
    for (const D3DVERTEXELEMENT9& element : std::span(elements, count - 1)) {
        constexpr UINT amount = D3DSTREAMSOURCE_INDEXEDDATA - 1;
        UINT frequency = 0;
        if (instanced)
            device->GetStreamSourceFreq(element.Stream, &frequency);
        if ((frequency & D3DSTREAMSOURCE_INDEXEDDATA) != 0)
            fetch.instances = frequency & amount;
        const std::string usage = wordText(typeNamed("D3DDECLUSAGE"), element.Usage);
        fetch.attributes.push_back({concat(usage.substr(usage.find('_') + 1), element.UsageIndex),
                                    &formatOfDeclared(element.Type), element.Stream,
                                    element.Offset});
        if ((frequency & D3DSTREAMSOURCE_INSTANCEDATA) != 0)
            fetch.attributes.back().instanceStep = frequency & amount;
        if (fetch.streams.contains(element.Stream))
            continue;
        Com<IDirect3DVertexBuffer9> buffer;
        UINT offset = 0;
        VertexStream& stream = fetch.streams[element.Stream];
        device->GetStreamSource(element.Stream, buffer.put(), &offset, &stream.stride);
        stream.bytes = bufferFrom(buffer, offset);
    }
}

VertexFetch fetch9(IDirect3DDevice9* device, const Call& call) {
    const auto number = [&](std::size_t at) { return std::uint32_t(call.arguments.at(at)); };
    const auto bytes = [&](std::size_t at) {
        const ByteView given = call.items<const std::uint8_t>(at);
        return Bytes(given.begin(), given.end());
    };
    VertexFetch fetch{wordText(typeNamed("D3DPRIMITIVETYPE"), number(1))};
    readStreams9(device, call.id() == Id::IDirect3DDevice9_DrawIndexedPrimitive, fetch);
    fetch.count = cornerCount(number(1), number(call.method->find("primitive_count") +
                                                call.method->find("PrimitiveCount") +
                                                call.method->find("primCount")));
    if (call.id() == Id::IDirect3DDevice9_DrawPrimitive) {
        fetch.first = number(2);
    } else if (call.id() == Id::IDirect3DDevice9_DrawPrimitiveUP) {
        fetch.streams[0] = {bytes(3), number(4)};
    } else if (call.id() == Id::IDirect3DDevice9_DrawIndexedPrimitiveUP) {
        fetch.streams[0] = {bytes(7), number(8)};
        fetch.indices = bytes(5);
        fetch.indexSize = number(6) == D3DFMT_INDEX16 ? 2 : 4;
    } else {
        Com<IDirect3DIndexBuffer9> buffer;
        D3DINDEXBUFFER_DESC desc{};
        if (device->GetIndices(buffer.put()); buffer)
            buffer->GetDesc(&desc);
        fetch.indices = bufferFrom(buffer, 0);
        fetch.indexSize = desc.Format == D3DFMT_INDEX16 ? 2 : 4;
        fetch.baseVertex = std::int32_t(number(2));
        fetch.first = number(5);
    }
    return fetch;
}

void readArguments11(Objects& objects, const Call& call, VertexFetch& fetch) {
    const std::string_view name = call.method->shortName();
    if (name == "DrawAuto")
        throw player::BadRequest("only the driver knows how many vertices DrawAuto takes. Read its "
                                 "buffer with FD/Buffer.xml.");
    std::vector<std::uint32_t> numbers(call.arguments.begin() + 1, call.arguments.end());
    if (const Object* buffer = name.ends_with("Indirect") ? objects.find(numbers[0]) : nullptr) {
        Bytes stored = bufferFrom(buffer->pointer, numbers[1]);
        numbers.resize(5);
        stored.resize(numbers.size() * 4);
        std::memcpy(numbers.data(), stored.data(), stored.size());
    }
    const bool instanced = name.find("Instanced") != std::string_view::npos;
    auto next = numbers.begin();
    fetch.count = *next++;
    fetch.instances = instanced ? *next++ : 1;
    fetch.first = *next++;
    fetch.baseVertex = fetch.indexSize != 0 ? std::int32_t(*next++) : 0;
    fetch.firstInstance = instanced ? *next : 0;
}

VertexFetch fetch11(Objects& objects, ID3D11DeviceContext* context, const Call& call) {
    const State11 state(context);
    VertexFetch fetch{wordText(typeNamed("D3D_PRIMITIVE_TOPOLOGY"), state.topology)};
    const Object* layout = objects.find(objects.refOf(state.layout));
    std::map<UINT, UINT> ends;
    for (const auto& element : layout != nullptr
                                   ? layout->creation->items<D3D11_INPUT_ELEMENT_DESC>(1)
                                   : std::span<D3D11_INPUT_ELEMENT_DESC>()) {
        const UINT slot = element.InputSlot;
        const Format& format = dxgiFormat(element.Format);
        const UINT unit = std::clamp(format.blockBytes, 1U, 4U);
        const UINT offset = element.AlignedByteOffset == D3D11_APPEND_ALIGNED_ELEMENT
                                ? (ends[slot] + unit - 1) / unit * unit
                                : element.AlignedByteOffset;
        ends[slot] = offset + format.blockBytes;
        fetch.attributes.push_back(
            {concat(element.SemanticName, element.SemanticIndex), &format, slot, offset});
        if (element.InputSlotClass == D3D11_INPUT_PER_INSTANCE_DATA)
            fetch.attributes.back().instanceStep = element.InstanceDataStepRate;
        if (!fetch.streams.contains(slot) && slot < State11::vertexSlots)
            fetch.streams[slot] = {bufferFrom(state.vertexBuffers[slot], state.offsets[slot]),
                                   state.strides[slot]};
    }
    if (call.method->shortName().starts_with("DrawIndexed")) {
        fetch.indices = bufferFrom(state.indexBuffer, state.indexOffset);
        fetch.indexSize = state.indexFormat == DXGI_FORMAT_R16_UINT ? 2 : 4;
        fetch.cutsStrips = true;
    }
    readArguments11(objects, call, fetch);
    return fetch;
}

} // namespace

VertexFetch vertexFetchOf(Replayer& replayer, std::uint32_t draw) {
    const Call& call = replayer.file().draw(draw);
    if (const auto context = contextOf(replayer.deviceOf(draw)))
        return fetch11(replayer.objects(), context, call);
    return fetch9(as<IDirect3DDevice9>(replayer.deviceOf(draw)), call);
}

} // namespace stillframe::d3d
