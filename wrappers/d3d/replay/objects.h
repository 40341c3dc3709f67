// The player's objects, by the names that they have in the capture.
#pragma once

#include "wrappers/d3d/calls/call.h"
#include "wrappers/d3d/contents/resource.h"
#include "wrappers/d3d/system/com.h"

#include <map>
#include <unordered_map>

namespace stillframe::d3d {

struct Object {
    Com<IUnknown> pointer;
    const Call* creation = nullptr;
    std::unique_ptr<Resource> resource; // unless it is none, or only part of one
    std::string label;

    // What an experiment puts in the place of a shader.
    Com<IUnknown> substitute;
    Bytes substituteCode;
    std::string substituteSource;
};

class Objects {
public:
    void add(Ref ref, Com<IUnknown> pointer, const Call& creation);
    // With no shader, the program's own is back.
    void substitute(Ref ref, Com<IUnknown> shader, Bytes code, std::string source);

    const std::map<Ref, Object>& all() const { return m_objects; }
    // Each is null, or 0, if there is no such object.
    Object* find(Ref ref);
    void* interfaceOf(Ref ref, TypeId type);
    Ref refOf(IUnknown* object) const;

    // Such as texture:3 "Sky"
    std::string titleOf(Ref ref) const;

private:
    std::map<Ref, Object> m_objects;
    std::map<IUnknown*, Ref> m_refs;
    std::unordered_map<std::uint64_t, void*> m_interfaces;
};

} // namespace stillframe::d3d
