// How much memory lies behind an argument.
#include "wrappers/d3d/calls/call.h"
#include "wrappers/d3d/contents/resource.h"

#include <d3d11.h>
#include <d3d9.h>

namespace stillframe::d3d {
namespace {

std::uint64_t tokenCount(const DWORD* tokens, std::uint64_t limit) {
    // From version 2 on, an instruction states its length. Before, only a definition holds data.
    const bool lengths = limit > 0 && D3DSHADER_VERSION_MAJOR(tokens[0]) >= 2;
    std::uint64_t at = 1;
    for (; at < limit && tokens[at] != D3DSIO_END; ++at) {
        const DWORD token = tokens[at];
        if (token >> 31 != 0)
            continue;
        if ((token & D3DSI_OPCODE_MASK) == D3DSIO_COMMENT)
            at += token >> D3DSI_COMMENTSIZE_SHIFT;
        else if (lengths)
            at += (token & D3DSI_INSTLENGTH_MASK) >> D3DSI_INSTLENGTH_SHIFT;
        else if ((token & D3DSI_OPCODE_MASK) == D3DSIO_DEF)
            at += 5;
    }
    return at + 1;
}

std::uint64_t elementCount(const D3DVERTEXELEMENT9* elements, std::uint64_t limit) {
    std::uint64_t at = 0;
    while (at < limit && elements[at].Stream != 0xff)
        ++at;
    return at + 1;
}

// The arguments are a resource, a subresource, a box, the data and two pitches.
std::uint64_t uploadSize(const Word* arguments) {
    const auto resource = openResource(fromWord<IUnknown*>(arguments[1]));
    if (!resource || arguments[2] >= resource->shape().subresources())
        return 0;
    const Shape& shape = resource->shape();
    Extent extent = shape.extent(std::uint32_t(arguments[2]));
    if (const auto* box = fromWord<const D3D11_BOX*>(arguments[3])) {
        if (box->right <= box->left || box->bottom <= box->top || box->back <= box->front)
            return 0;
        extent = shape.format->extent(box->right - box->left, box->bottom - box->top,
                                      box->back - box->front);
    }
    return (extent.slices - 1) * arguments[6] + (extent.rows - 1) * arguments[5] + extent.rowBytes;
}

} // namespace

std::uint64_t cornerCount(std::uint32_t primitiveType, std::uint32_t primitives) {
    const std::uint64_t count = primitives;
    switch (primitiveType) {
    case D3DPT_POINTLIST:
        return count;
    case D3DPT_LINELIST:
        return count * 2;
    case D3DPT_LINESTRIP:
        return count > 0 ? count + 1 : 0;
    case D3DPT_TRIANGLELIST:
        return count * 3;
    default:
        return count > 0 ? count + 2 : 0;
    }
}

std::uint64_t itemCount(const Method& method, const Parameter& parameter, const Word* arguments,
                        std::uint64_t limit) {
    const auto number = [&](std::size_t at) { return Word(std::uint32_t(arguments[at])); };
    const Word pointer = arguments[&parameter - method.parameters.data() + 1];
    switch (parameter.length) {
    case Length::Counted: {
        // The count that says to keep the targets, or the unordered views, as they are.
        const bool keep = number(parameter.source) == D3D11_KEEP_UNORDERED_ACCESS_VIEWS &&
                          method.has(Trait::MayKeepViews);
        return keep ? 0 : number(parameter.source) * parameter.factor;
    }
    case Length::Upload:
        return uploadSize(arguments);
    case Length::Tokens:
        return tokenCount(fromWord<const DWORD*>(pointer), limit);
    case Length::Elements:
        return elementCount(fromWord<const D3DVERTEXELEMENT9*>(pointer), limit);
    case Length::UserVertices:
        return method.id() == Id::IDirect3DDevice9_DrawPrimitiveUP
                   ? cornerCount(number(1), number(2)) * number(4)
                   : (number(2) + number(3)) * number(8);
    case Length::UserIndices:
        return cornerCount(number(1), number(4)) * (number(6) == D3DFMT_INDEX16 ? 2 : 4);
    default:
        return parameter.factor;
    }
}

} // namespace stillframe::d3d
