// Counted references to COM objects. A reference is used by one thread at a time.
#pragma once

#include "base/scope_exit.h"

#include <unknwn.h>

#include <utility>

namespace stillframe::d3d {

template <class T>
class Com {
public:
    Com() = default;
    explicit Com(T* shared) : m_pointer(shared) {
        if (shared != nullptr)
            shared->AddRef();
    }
    Com(const Com& other) : Com(other.m_pointer) {}
    Com(Com&& other) noexcept : m_pointer(std::exchange(other.m_pointer, nullptr)) {}
    Com& operator=(Com other) noexcept {
        std::swap(m_pointer, other.m_pointer);
        return *this;
    }
    ~Com() {
        if (m_pointer != nullptr)
            m_pointer->Release();
    }

    T* get() const { return m_pointer; }
    T* operator->() const { return m_pointer; }
    operator T*() const { return m_pointer; }
    T* const* address() const { return &m_pointer; }
    // For a function that hands out a reference.
    T** put() {
        *this = Com();
        return &m_pointer;
    }
    void** putVoid() { return reinterpret_cast<void**>(put()); }

private:
    T* m_pointer = nullptr;
};

// Null if the object is, or lacks the interface.
template <class T>
Com<T> as(IUnknown* object, const GUID& id = __uuidof(T)) {
    Com<T> found;
    if (object != nullptr)
        object->QueryInterface(id, found.putVoid());
    return found;
}

// Equal for all interfaces of one object. It keeps no reference.
inline IUnknown* identityOf(IUnknown* object) {
    return as<IUnknown>(object);
}

using base::ScopeExit;

} // namespace stillframe::d3d
