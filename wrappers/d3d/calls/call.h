// A call in its stored form (docs/capture-format-d3d.md), and as it is read back. Plain values.
#pragma once

#include "protocol/data/capture_info.h"
#include "wrappers/d3d/calls/api.h"

#include <functional>

namespace stillframe::d3d {

using protocol::Bytes;
using protocol::ByteView;

// Names an object: its number, and in the low bits its class. 0 is null.
using Ref = std::uint32_t;

constexpr Ref makeRef(std::uint32_t number, ObjectClass objectClass) {
    return number << 4 | std::uint32_t(objectClass);
}
constexpr ObjectClass classOf(Ref ref) {
    return ObjectClass(ref & 15);
}

// Stored in captures: never renumber.
enum class Block : std::uint32_t {
    Names = 256, // of the methods
    Objects,     // calls that create what the frame uses
    Contents,    // calls that fill resources
    State,       // calls that set each device's state
    Frame,
    Picture,  // format 1: the Ref of the image that was presented
    FrameEnd, // the same, after each frame's calls
};

enum CallFlag : std::uint8_t {
    Implied = 1,    // stands for the effect of another call, and is not in the log
    Skipped = 2,    // is not replayed
    Summarised = 4, // raw bytes are left out
    Counted = 8,    // a DrawAuto whose result is the number of its vertices
};

// What the runs of a Write call change. For the first three it is a copy of the range, which starts
// as the last such call left it.
enum class WriteMode : std::uint32_t {
    Gather,      // only the copy
    Replace,     // the copy, which then becomes the whole subresource
    Discard,     // the copy, which then fills a map that discards
    Fresh,       // a map that discards
    Change,      // a plain map
    NoOverwrite, // a map that does not wait
};

struct CallHeader {
    std::uint16_t method = 0;
    std::uint8_t flags = 0;
    std::uint8_t unused = 0;
    std::uint32_t thread = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    Word result = 0;
};

// Pointers lead into `storage`, where objects are Refs. So a call can be moved, but not copied.
struct Call {
    Call() = default;
    Call(Call&&) = default;
    Call& operator=(Call&&) = default;

    const Method* method = nullptr;
    CallHeader header;
    std::vector<Word> arguments;
    std::vector<std::uint32_t> counts; // of the items behind each argument
    std::vector<Bytes> storage;

    bool has(CallFlag flag) const { return (header.flags & flag) != 0; }
    Id id() const { return method->id(); }
    template <class T>
    std::span<T> items(std::size_t argument) const {
        return {fromWord<T*>(arguments[argument]), arguments[argument] != 0 ? counts[argument] : 0};
    }
};

bool failed(const Method& method, Word result);

using Namer = std::function<Ref(IUnknown*)>;

// A stored call is a header, the inputs, and then the outputs.
void encodeInputs(Bytes& into, const Method& method, const Word* arguments, const Namer& name,
                  bool summarised);
void encodeOutputs(Bytes& into, const Method& method, const Word* arguments, Word result,
                   const Namer& name);

// Stores calls that stand for something else, such as an object or a state.
class CallWriter {
public:
    // Naming an object may write other calls, so `take` gets each call only when it is whole.
    CallWriter(Namer name, std::function<void(ByteView)> take)
        : m_name(std::move(name)), m_take(std::move(take)) {}

    template <class... Arguments>
    void add(Id id, Arguments... arguments) const {
        const Word words[] = {toWord(arguments)...};
        addWords(describe(id), words);
    }
    void addWords(const Method& method, const Word* arguments) const;

private:
    Namer m_name;
    std::function<void(ByteView)> m_take;
};

// `table` gives the method for each stored number. Throws WireError if the bytes are no calls.
void decodeCalls(ByteView bytes, std::span<const Method* const> table, std::vector<Call>& into);
// Of the first alone. Returns the bytes that it took.
std::size_t decodeCall(ByteView bytes, std::span<const Method* const> table, Call& into);
// For calls that this process stored.
std::vector<Call> decodeOwnCalls(ByteView bytes);

// Puts a pointer in the place of each Ref of a call that this process stored.
void reviveObjects(Call& call, const std::function<IUnknown*(Ref)>& find);

// How many items an input must have. One that ends with a mark is searched for `limit` items, and
// gives more than that if the mark is missing.
std::uint64_t itemCount(const Method& method, const Parameter& parameter, const Word* arguments,
                        std::uint64_t limit = UINT32_MAX);

// The vertices or indices of so many primitives of Direct3D 9.
std::uint64_t cornerCount(std::uint32_t primitiveType, std::uint32_t primitives);

inline void appendBytes(Bytes& into, const void* data, std::size_t size) {
    const auto* first = static_cast<const std::uint8_t*>(data);
    into.insert(into.end(), first, first + size);
}

template <class T>
void appendValue(Bytes& into, const T& value) {
    appendBytes(into, &value, sizeof value);
}

} // namespace stillframe::d3d
