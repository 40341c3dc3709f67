// Calls in their stored form: a header, argument words and byte blocks
// (docs/capture-format-gl.md). A CallBuffer is used by one thread at a time.
#pragma once

#include "protocol/data/wire.h"
#include "wrappers/gl/calls/word.h"

#include <array>
#include <utility>

namespace stillframe::gl {

using protocol::Bytes;
using protocol::ByteView;

// Stored in captures: never renumber.
struct CallFlag {
    enum : std::uint8_t {
        Hidden = 1,    // ours, not the program's
        DrawBegin = 2, // the first call of a draw
        DrawEnd = 4,   // its last
        Skipped = 8,   // listed but not replayed
    };
};

struct CallHeader {
    Id id;
    std::uint8_t flags;
    std::uint8_t blockCount;
    std::uint16_t error;
    std::uint8_t wordCount;
    std::uint8_t reserved;
};

struct BlockHeader {
    std::uint32_t parameter;
    std::uint32_t size;
};

constexpr std::size_t maxBlockBytes = 2000U << 20;

// A view of one stored call.
class Call {
public:
    explicit Call(const std::uint8_t* start)
        : m_header(reinterpret_cast<const CallHeader*>(start)) {}

    Id id() const { return m_header->id; }
    const Command& command() const { return describe(id()); }
    bool is(std::uint8_t anyOfFlags) const { return (m_header->flags & anyOfFlags) != 0; }
    GLenum error() const { return m_header->error; }
    Arguments arguments() const { return {id(), reinterpret_cast<const Word*>(m_header + 1)}; }
    std::size_t wordCount() const { return m_header->wordCount; }
    bool hasBlocks() const { return m_header->blockCount != 0; }
    std::optional<ByteView> block(std::size_t parameter) const;
    // The block as text, without its closing NUL.
    std::string_view text(std::size_t parameter) const;
    ByteView bytes() const;

private:
    const CallHeader* m_header;
};

// The calls in trusted bytes, for a range-based loop.
class CallRange {
public:
    struct Iterator {
        const std::uint8_t* at;
        Call operator*() const { return Call(at); }
        void operator++() { at += Call(at).bytes().size(); }
        bool operator==(const Iterator&) const = default;
    };

    explicit CallRange(ByteView bytes) : m_bytes(bytes) {}
    Iterator begin() const { return {m_bytes.data()}; }
    Iterator end() const { return {m_bytes.data() + m_bytes.size()}; }

private:
    ByteView m_bytes;
};

// Checks the framing of calls from a file and turns its command numbers into ids.
void adoptCalls(Bytes& bytes, std::span<const Id> idsByNumber);

template <class T>
ByteView bytesOf(const T& items) {
    return {reinterpret_cast<const std::uint8_t*>(std::data(items)),
            std::size(items) * sizeof *std::data(items)};
}

// An argument of CallBuffer::add: a number, a word as it is, or the bytes behind a pointer.
struct Argument {
    enum class Kind : std::uint8_t { Integer, Real, Block };

    template <class T>
    requires std::is_integral_v<T> || std::is_enum_v<T> Argument(T value)
        : kind(Kind::Integer), integer(static_cast<std::int64_t>(value)) {}
    Argument(double value) : kind(Kind::Real), real(value) {}
    Argument(ByteView value) : kind(Kind::Block), block(value) {}
    Argument(const Bytes& value) : kind(Kind::Block), block(value) {}
    Argument(const std::string& value) : kind(Kind::Block), block(bytesOf(value)) {}

    Kind kind;
    std::int64_t integer = 0;
    double real = 0;
    ByteView block;
};

class CallBuffer {
public:
    // Starts a call; `arguments` holds its result too.
    void begin(Arguments arguments, std::uint8_t flags, GLenum error = GL_NO_ERROR);
    // Room for a block of the last call, zeroed; valid until the buffer next grows.
    std::span<std::uint8_t> addBlock(std::size_t parameter, std::size_t size);
    void addBlock(std::size_t parameter, ByteView bytes);
    void setWord(std::size_t parameter, Word word);

    // A hidden call. Numbers take the type of their parameter; one more may give the result.
    void addList(Id id, std::span<const Argument> arguments);
    void add(Id id, const auto&... arguments) {
        addList(id, std::array<Argument, sizeof...(arguments)>{Argument(arguments)...});
    }

    void append(ByteView calls) { m_bytes.insert(m_bytes.end(), calls.begin(), calls.end()); }
    Call last() const { return Call(&m_bytes[m_last]); }
    void dropLast() { m_bytes.resize(m_last); }
    CallRange calls() const { return CallRange(m_bytes); }
    ByteView bytes() const { return m_bytes; }
    std::size_t size() const { return m_bytes.size(); }
    void clear() { m_bytes.clear(); }
    Bytes take() { return std::move(m_bytes); }

private:
    CallHeader& header() { return *reinterpret_cast<CallHeader*>(&m_bytes[m_last]); }

    Bytes m_bytes;
    std::size_t m_last = 0;
};

} // namespace stillframe::gl
