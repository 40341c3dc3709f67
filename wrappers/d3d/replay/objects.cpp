#include "wrappers/d3d/replay/objects.h"

#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/contents/parts9.h"

namespace stillframe::d3d {

void Objects::add(Ref ref, Com<IUnknown> pointer, const Call& creation) {
    if (m_objects.contains(ref))
        throw protocol::WireError("it makes an object twice");
    Object& object = m_objects[ref] = {std::move(pointer), &creation};
    m_refs[identityOf(object.pointer)] = ref;
    if (wholeOf(object.pointer).resource == object.pointer)
        object.resource = openResource(object.pointer);
}

void Objects::substitute(Ref ref, Com<IUnknown> shader, Bytes code, std::string source) {
    Object& object = m_objects.at(ref);
    m_refs.erase(identityOf(object.substitute));
    if (shader)
        m_refs[identityOf(shader)] = ref;
    object.substitute = std::move(shader);
    object.substituteCode = std::move(code);
    object.substituteSource = std::move(source);
    m_interfaces.clear();
}

Object* Objects::find(Ref ref) {
    const auto found = m_objects.find(ref);
    return found != m_objects.end() ? &found->second : nullptr;
}

void* Objects::interfaceOf(Ref ref, TypeId type) {
    void*& known = m_interfaces[std::uint64_t(ref) << 16 | type];
    if (const Object* object = known == nullptr ? find(ref) : nullptr)
        known = as<IUnknown>(object->substitute ? object->substitute : object->pointer,
                             types()[type].guid);
    return known;
}

Ref Objects::refOf(IUnknown* object) const {
    const auto found = m_refs.find(identityOf(object));
    return found != m_refs.end() ? found->second : 0;
}

std::string Objects::titleOf(Ref ref) const {
    const auto found = m_objects.find(ref);
    const bool labelled = found != m_objects.end() && !found->second.label.empty();
    return refText(ref) + (labelled ? " \"" + found->second.label + '"' : "");
}

} // namespace stillframe::d3d
