#include "wrappers/d3d/replay/replayer.h"

#include "player/device_choice.h"
#include "player/player_loop.h"
#include "wrappers/d3d/replay/devices.h"

#include <d3d11.h>

namespace stillframe::d3d {

Replayer::Replayer(const CaptureFile& file) : m_file(file) {
    for (const Call& call : file.objects) {
        const Object* owner = m_objects.find(Ref(call.arguments[0]));
        if (Com<IUnknown> buffer =
                owner != nullptr ? m_backBuffers.make(call, owner->pointer) : Com<IUnknown>())
            m_objects.add(outputOf(call), std::move(buffer), call);
        else
            m_executor.run(call);
        if (const Object* made = m_objects.find(outputOf(call));
            made != nullptr && call.method->family == 0) {
            m_driver = adapterName(made->pointer);
            if (!openGlRenderer().empty())
                m_driver += ", where OpenGL is " + openGlRenderer();
            player::reportDriver(m_driver);
        }
    }
    // Only the default adapter is ever used, so another must not be taken for granted.
    if (const auto asked = player::deviceAskedFor())
        player::findDevice({m_driver}, *asked);
    findChanges();
}

// A resource that is only ever bound, and cannot be drawn to, stays as it is.
void Replayer::findChanges() {
    for (const auto& [ref, object] : m_objects.all())
        if (object.resource && object.resource->shape().drawnTo)
            m_changed.insert(ref);
    std::set<Ref> named;
    for (const Call& call : m_file.frame)
        if (isRun(call) && call.method->shortName().find("Set") == std::string_view::npos)
            forEachInput(call, [&](Ref ref) { named.insert(ref); });
    for (const Ref ref : named)
        if (const Object* object = m_objects.find(ref))
            m_changed.insert(m_objects.refOf(wholeOf(object->pointer).resource));
}

void Replayer::rewind() {
    player::reportDraw(0);
    for (const auto& [ref, object] : m_objects.all())
        if (const auto context = classOf(ref) == ObjectClass::Device ? contextOf(object.pointer)
                                                                     : Com<ID3D11DeviceContext>())
            context->ClearState();
    for (const Call& call : m_file.objects)
        if (m_filled && call.method->shortName() == "SetLOD")
            m_executor.run(call);
    for (const Call& call : m_file.contents) {
        const bool writes = call.id() == Id::Stillframe_Write;
        if (!m_filled || !writes || m_changed.contains(Ref(call.arguments[1])))
            m_executor.run(call);
        if (writes && WriteMode(call.arguments[3]) == WriteMode::Replace)
            m_executor.forgetCopies();
    }
    m_executor.forgetCopies();
    for (const Call& call : m_file.state)
        m_executor.run(call);
    m_filled = true;
    m_position = 0;
    m_draws = 0;
}

void Replayer::seek(std::size_t position) {
    // It stays so if a call throws.
    if (std::exchange(m_invalid, true) || position < m_position)
        rewind();
    for (; m_position < position; ++m_position) {
        const Call& call = m_file.frame[m_position];
        const bool isDraw = m_draws < m_file.drawCount() && m_file.draws[m_draws] == m_position;
        player::reportDraw(m_draws < m_file.drawCount() ? m_draws + 1 : 0);
        if (isDraw ? runs(++m_draws) : isRun(call))
            m_executor.run(call);
    }
    m_invalid = false;
}

void Replayer::switchOff(std::set<std::uint32_t> draws) {
    m_off = std::move(draws);
    invalidate();
}

bool Replayer::runs(std::uint32_t draw) const {
    return draw != 0 && isRun(m_file.draw(draw)) && !m_off.contains(draw);
}

bool Replayer::rasterizes(std::uint32_t draw) const {
    return runs(draw) && m_file.draw(draw).method->action == Action::Draw;
}

IUnknown* Replayer::deviceOf(std::uint32_t draw) {
    if (m_file.drawCount() > 0)
        if (const Object* own = m_objects.find(Ref(m_file.draw(std::max(draw, 1U)).arguments[0])))
            return own->pointer;
    for (const auto& [ref, object] : m_objects.all())
        if (classOf(ref) == ObjectClass::Device)
            return object.pointer;
    throw player::BadRequest("the frame uses no device. Capture another.");
}

RenderTargets Replayer::targetsOf(std::uint32_t draw) {
    if (draw == 0)
        return boundTargets(deviceOf(0));
    const Call& call = m_file.draw(draw);
    const std::optional<Words> words = m_executor.bind(call);
    return words ? d3d::targetsOf(*call.method, words->data()) : RenderTargets();
}

RenderTarget Replayer::targetAt(const PictureSource& source) {
    const Object* object = m_objects.find(source.resource);
    if (object == nullptr || !object->resource)
        return {};
    const Shape& shape = object->resource->shape();
    if (source.subresource >= shape.subresources() ||
        source.slice >= shape.atMip(shape.depth, source.subresource))
        throw protocol::WireError("a picture lies outside its resource");
    return {object->pointer, source.subresource, source.slice,
            source.format != 0 ? &dxgiFormat(source.format) : nullptr};
}

} // namespace stillframe::d3d
