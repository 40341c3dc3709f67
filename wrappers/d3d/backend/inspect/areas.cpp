#include "wrappers/d3d/backend/inspect/areas.h"

#include "wrappers/d3d/backend/inspect/fixed_state.h"
#include "wrappers/d3d/backend/inspect/images.h"

namespace stillframe::d3d {
namespace {

// The argument with the rectangles of a clear or a blit; 0 if it has none.
std::size_t rectanglesAt(const Call& call) {
    if (call.id() == Id::IDirect3DDevice9_StretchRect)
        return 4;
    if (call.id() == Id::ID3D11DeviceContext_ClearView)
        return 3;
    return families()[call.method->family].isNine() ? 2 : 0;
}

Part partWrittenBy(Objects& objects, const Call& call) {
    const Method& method = *call.method;
    const bool nine = families()[method.family].isNine();
    std::size_t argument = 1;
    if (nine && method.has(Trait::MakesMips))
        argument = 0;
    else if (nine)
        argument = method.has(Trait::Uploads) ? 3 : 2;
    const Object* object = objects.find(Ref(call.arguments[argument]));
    if (object == nullptr)
        return {};
    if (const auto view = as<ID3D11View>(object->pointer)) {
        Com<ID3D11Resource> viewed;
        view->GetResource(viewed.put());
        return {Com<IUnknown>(viewed)};
    }
    if (const std::size_t given = method.find("DstSubresource") + method.find("subresource"))
        return {object->pointer, std::uint32_t(call.arguments[given])};
    return wholeOf(object->pointer);
}

// Left empty where the arguments do not tell. The core then looks whether the pixel changes.
void addExtent(player::Destination& to, const Call& call, const Shape& shape) {
    const std::size_t box = call.method->find("pDstBox");
    const bool copiesAll = call.method->has(Trait::Copies) && call.arguments.size() == 3;
    if (copiesAll || (box != 0 && call.items<D3D11_BOX>(box).empty()))
        to.box = {};
    if (copiesAll)
        to.endLayer = INT_MAX;
    for (const D3D11_BOX& part : box != 0 ? call.items<D3D11_BOX>(box) : std::span<D3D11_BOX>()) {
        to.box = {{int(part.left), int(part.top)}, {int(part.right), int(part.bottom)}};
        if (shape.depth > 1)
            std::tie(to.firstLayer, to.endLayer) = std::pair(part.front, part.back);
    }
}

} // namespace

player::Fill fillOf(Replayer& replayer, std::uint32_t draw) {
    const Call& call = replayer.file().draw(draw);
    if (call.method->action != Action::Clear && call.method->action != Action::Blit)
        return {};
    player::Fill fill;
    // All rectangles of Direct3D are laid out alike.
    if (const std::size_t argument = rectanglesAt(call))
        std::ranges::transform(call.items<RECT>(argument), std::back_inserter(fill.areas), boxOf);
    if (fill.areas.empty())
        fill.areas.emplace_back();
    if (call.id() == Id::IDirect3DDevice9_Clear) {
        const player::Rasterizing state = fixedStateOf(replayer, draw).rasterizing;
        for (player::Box& area : fill.areas)
            area = area.within(state.viewport);
        fill.scissor = state.scissor;
    }
    return fill;
}

bool isTransfer(const Call& call) {
    if (call.id() == Id::Stillframe_Write)
        return classOf(Ref(call.arguments[1])) != ObjectClass::Buffer;
    const Method& method = *call.method;
    return isRun(call) && (method.has(Trait::Uploads) || method.has(Trait::Copies) ||
                           method.has(Trait::ReadsBack) || method.has(Trait::MakesMips));
}

std::optional<player::Destination> destinationOf(Objects& objects, const Call& transfer) {
    const Part part = partWrittenBy(objects, transfer);
    const RenderTarget target{part.resource, part.subresource};
    const std::optional<player::Subresource> image = imageOf(objects, target);
    if (!image)
        return std::nullopt;
    const Shape& shape = *imageShapeOf(objects, target);
    player::Destination to{.resource = image->resource,
                           .mip = image->mip,
                           .firstLayer = image->layer,
                           .endLayer = image->layer + int(shape.depth)};
    addExtent(to, transfer, shape);
    return to;
}

} // namespace stillframe::d3d
