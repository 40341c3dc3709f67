// A value of ours that an object of Direct3D 11 holds until it dies. Any thread.
#pragma once

#include "wrappers/d3d/system/com.h"

#include <d3d11.h>

#include <atomic>

namespace stillframe::d3d {

// `Value::key` is the GUID under which it is kept.
template <class Value>
class Attachment final : public IUnknown {
public:
    // The object's own, which is made if it has none. It lasts as long as the object.
    static Value& of(ID3D11DeviceChild* object) {
        if (Value* known = find(object))
            return *known;
        const Com<Attachment> made(new Attachment);
        if (FAILED(object->SetPrivateDataInterface(Value::key, made)))
            throw std::bad_alloc();
        return made->m_value;
    }

    static Value* find(ID3D11DeviceChild* object) {
        Com<Attachment> held;
        UINT size = sizeof(void*);
        object->GetPrivateData(Value::key, &size, held.put());
        return held ? &held->m_value : nullptr;
    }

    Value& value() { return m_value; }

    HRESULT WINAPI QueryInterface(const GUID& id, void** found) override {
        *found = id == __uuidof(IUnknown) ? (AddRef(), this) : nullptr;
        return *found != nullptr ? S_OK : E_NOINTERFACE;
    }
    ULONG WINAPI AddRef() override { return ++m_references; }
    ULONG WINAPI Release() override {
        const ULONG left = --m_references;
        if (left == 0)
            delete this;
        return left;
    }

private:
    std::atomic<ULONG> m_references = 0;
    Value m_value;
};

} // namespace stillframe::d3d
