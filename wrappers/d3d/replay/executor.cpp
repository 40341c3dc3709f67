#include "wrappers/d3d/replay/executor.h"

#include "base/copy_bytes.h"
#include "player/player_loop.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/contents/runs.h"
#include "wrappers/d3d/drawing/own_shaders11.h"
#include "wrappers/d3d/drawing/single_samples.h"
#include "wrappers/d3d/replay/capture_file.h"
#include "wrappers/d3d/replay/devices.h"
#include "wrappers/d3d/state/state11.h"

#include <d3d9.h>

namespace stillframe::d3d {
namespace {

void checkLengths(const Call& call, const Words& words) {
    for (std::size_t at = 1; at < call.arguments.size(); ++at) {
        const Parameter& parameter = call.method->parameters[at - 1];
        if (parameter.pass == Pass::In && words[at] != 0 &&
            itemCount(*call.method, parameter, words.data(), call.counts[at]) > call.counts[at])
            throw protocol::WireError(
                concat("a call of ", call.method->name, " lacks some of its ", parameter.name));
    }
}

// Direct3D 9 draws only within a scene, and copies depth only outside one.
Word invokeInScene(const Call& call, const Words& words) {
    const Method& method = *call.method;
    auto* device = call.id() == Id::IDirect3DDevice9_StretchRect
                       ? fromWord<IDirect3DDevice9*>(words[0])
                       : nullptr;
    if (device != nullptr)
        device->EndScene();
    const Word result =
        method.invoke(vtableOf(fromWord<void*>(words[0]))[method.slot], words.data());
    if (device != nullptr)
        device->BeginScene();
    return result;
}

} // namespace

Word Executor::pointerFor(Ref ref, TypeId type) {
    void* pointer = ref != 0 ? m_objects.interfaceOf(ref, type) : nullptr;
    if (ref != 0 && pointer == nullptr)
        m_warnings.insert(concat("The replay lacks ", refText(ref), " as an ", types()[type].name,
                                 ", and goes on without it."));
    return toWord(pointer);
}

std::optional<Words> Executor::bind(const Call& call) {
    Words words{pointerFor(Ref(call.arguments[0]), call.method->declarer)};
    // Only what binds an object can do without it.
    const bool needsAll = !call.method->has(Trait::Sets);
    bool whole = words[0] != 0;
    for (std::size_t at = 1; at < call.arguments.size(); ++at) {
        const Parameter& parameter = call.method->parameters[at - 1];
        const Type& type = types()[parameter.type];
        std::vector<Word>& array = m_arrays.at(at);
        if (parameter.pass == Pass::Out) {
            array.assign(itemCount(*call.method, parameter, call.arguments.data()) * type.size, 0);
            words[at] = toWord(array.data());
        } else if (type.kind == Kind::Object && parameter.pass == Pass::Value) {
            words[at] = pointerFor(Ref(call.arguments[at]), parameter.type);
            whole &= words[at] != 0 || call.arguments[at] == 0 || !needsAll;
        } else if (type.kind == Kind::Object && call.arguments[at] != 0) {
            array.clear();
            for (const Word ref : call.items<Word>(at))
                array.push_back(pointerFor(Ref(ref), parameter.type));
            words[at] = array.empty() ? 0 : toWord(array.data());
        } else if (type.kind != Kind::Pointer) {
            words[at] = call.arguments[at];
        }
    }
    if (const std::size_t instances =
            call.arguments.size() == 4 && !needsAll ? call.method->find("NumClassInstances") : 0)
        words[instances] = 0;
    if (!whole)
        return std::nullopt;
    checkLengths(call, words);
    return words;
}

void Executor::run(const Call& call) {
    const Method& method = *call.method;
    player::reportActivity(method.name);
    if (method.family == 0)
        return runOwn(call);
    const std::optional<Words> words = bind(call);
    if (!words)
        return;
    if (call.has(Counted) && method.has(Trait::DrawsStreamed)) {
        callMethod(call.id() == Id::ID3D10Device_DrawAuto ? Id::ID3D10Device_Draw
                                                          : Id::ID3D11DeviceContext_Draw,
                   fromWord<void*>((*words)[0]), UINT(call.header.result), 0);
        return;
    }
    const Word result = invokeInScene(call, *words);
    if (failed(method, result)) {
        m_warnings.insert(concat(method.name, " fails in the replay with ",
                                 wordText(types()[method.result], result), "."));
        return;
    }
    for (std::size_t at = 1; at < call.arguments.size(); ++at) {
        const Parameter& parameter = method.parameters[at - 1];
        if (parameter.pass != Pass::Out || types()[parameter.type].kind != Kind::Object)
            continue;
        Com<IUnknown> made;
        *made.put() = *fromWord<IUnknown**>((*words)[at]);
        if (made)
            m_objects.add(outputOf(call), std::move(made), call);
    }
}

void Executor::runOwn(const Call& call) {
    if (call.method->action == Action::Create)
        return m_objects.add(outputOf(call), createDevice(call, m_adapter), call);
    if (call.id() == Id::Stillframe_Write)
        return write(call);
    if (call.id() == Id::Stillframe_StoreSample)
        return storeSample(call);
    if (call.id() == Id::Stillframe_StorePredicate)
        return storePredicate(call);
    if (call.id() == Id::Stillframe_Adapter && call.arguments[1] != 0)
        m_adapter = fromWord<const char*>(call.arguments[1]);
    if (call.id() != Id::Stillframe_Label || call.arguments[2] == 0)
        return;
    if (Object* object = m_objects.find(Ref(call.arguments[1])))
        object->label = fromWord<const char*>(call.arguments[2]);
}

void Executor::write(const Call& call) {
    const auto number = [&](std::size_t at) { return std::uint32_t(call.arguments[at]); };
    const Object* object = m_objects.find(number(1));
    if (object == nullptr || !object->resource)
        return; // its making has a warning
    Resource& resource = *object->resource;
    const std::uint32_t subresource = number(2);
    const auto mode = WriteMode(number(3));
    const std::uint32_t begin = number(4);
    const std::uint32_t end = number(5);
    const ByteView runs = call.items<const std::uint8_t>(6);
    const Extent extent = resource.shape().extent(subresource);
    if (subresource >= resource.shape().subresources() || begin > end || end > extent.bytes() ||
        (mode == WriteMode::Replace && end - begin != extent.bytes()))
        throw protocol::WireError("it writes outside a resource");

    bool done = true;
    if (mode <= WriteMode::Discard) {
        Bytes& copy = m_copies[{number(1), subresource}];
        copy.resize(end - begin);
        forEachRun(runs, copy.size(), [&](std::uint32_t offset, ByteView run) {
            base::copyBytes(run, copy.data() + offset);
        });
        if (mode == WriteMode::Replace)
            done = resource.replace(subresource, copy);
        else if (mode == WriteMode::Discard)
            done = resource.map(subresource, mode, begin, end,
                                [&](const Mapped& to) { to.fill(extent, begin, copy); });
    } else {
        done = resource.map(subresource, mode == WriteMode::Fresh ? WriteMode::Discard : mode,
                            begin, end, [&](const Mapped& to) {
                                forEachRun(runs, end - begin, [&](std::uint32_t at, ByteView run) {
                                    to.fill(extent, begin + at, run);
                                });
                            });
    }
    if (!done)
        m_warnings.insert(concat("The replay cannot fill ", refText(number(1)), "."));
}

void Executor::storeSample(const Call& call) {
    const auto ref = Ref(call.arguments[1]);
    const auto layer = UINT(call.arguments[2]);
    const auto sample = UINT(call.arguments[3]);
    const Object* object = m_objects.find(ref);
    const auto texture = as<ID3D11Texture2D>(object != nullptr ? object->pointer.get() : nullptr);
    if (!texture)
        return; // its making has a warning
    const Shape& shape = object->resource->shape();
    const Bytes& image = m_copies[{ref, layer}];
    if (layer >= shape.layers || sample >= shape.samples || image.size() != shape.extent(0).bytes())
        throw protocol::WireError("it writes outside a resource");
    drawInto(ref, texture,
             [&](OwnDrawing11& drawing) { writeSample(drawing, texture, layer, sample, image); });
}

// A predicate is true once it has seen a sample pass.
void Executor::storePredicate(const Call& call) {
    const auto ref = Ref(call.arguments[1]);
    const Object* object = m_objects.find(ref);
    const auto predicate = as<ID3D11Predicate>(object != nullptr ? object->pointer.get() : nullptr);
    if (!predicate)
        return;
    drawInto(ref, predicate, [&](OwnDrawing11& drawing) {
        drawing.bindNewTarget(1, 1, DXGI_FORMAT_R8G8B8A8_UNORM);
        drawing.context()->Begin(predicate);
        if (call.arguments[2] != 0)
            drawing.cover(1, 1, whitePixelCode());
        drawing.context()->End(predicate);
        drawing.submit();
    });
}

void Executor::drawInto(Ref ref, ID3D11DeviceChild* object,
                        const std::function<void(OwnDrawing11&)>& draw) {
    const Com<ID3D11Device> device = deviceOf(object);
    try {
        draw(m_drawings.try_emplace(device, device).first->second);
    } catch (const DrawingRefused&) {
        m_drawings.erase(device); // with what it had recorded
        m_warnings.insert(concat("The replay cannot fill ", refText(ref), "."));
    }
}

} // namespace stillframe::d3d
