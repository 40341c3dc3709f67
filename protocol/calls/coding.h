// A structure with all that it points to, as bytes and back. Any thread.
#pragma once

#include "protocol/calls/stored_form.h"

#include <memory_resource>

namespace stillframe::protocol::calls {

// Sees and changes a structure on its way.
class Translator {
public:
    virtual ~Translator() = default;

    // Of a member that is watched, as every handle is.
    virtual std::uint64_t value(const Member& /*member*/, std::uint64_t value) { return value; }
    // Whether a structure stays in its chain.
    virtual bool keeps(const Type& /*chained*/) { return true; }
    // Of one that the tables lack, which is left out.
    virtual void unknown(std::uint32_t /*tag*/) {}
    // Once a structure has been read, unless it is plain.
    virtual void decoded(const Type& /*type*/, void* /*structure*/) {}
};

struct Encoding {
    Translator* translator = nullptr;
    bool outputs = true;
    std::uint64_t mostValues = valuesLeftOut - 1; // a longer array of plain ones is left out
};

void encodeCall(Output& out, const Type& type, const void* structure, const Encoding& how = {});

// Zeroed memory that lasts until `clear`.
class Arena {
public:
    void* take(std::size_t bytes) {
        return std::memset(m_memory.allocate(std::max<std::size_t>(bytes, 1), 8), 0, bytes);
    }
    template <class T>
    T* copyOf(const T* values, std::size_t count = 1) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): it may be a handle
        auto* copies = static_cast<T*>(take(count * sizeof(T)));
        std::copy_n(values, count, copies);
        return copies;
    }
    void clear() { m_memory.release(); }

private:
    alignas(8) std::uint8_t m_first[2048];
    std::pmr::monotonic_buffer_resource m_memory{m_first, sizeof m_first};
};

// The bytes may be anyone's. It throws WireError unless each array has the length that the
// structure gives it, and each pointer that must lead somewhere does.
void* decodeCall(ByteView bytes, const Type& type, Arena& arena, Translator& translator);

} // namespace stillframe::protocol::calls
