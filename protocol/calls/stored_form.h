// Writing and reading the bytes that calls are stored as (docs/capture-format-vk.md). Each object
// is used by one thread at a time.
#pragma once

#include "protocol/calls/types.h"
#include "protocol/data/wire.h"

#include <memory>
#include <utility>

namespace stillframe::protocol::calls {

// In place of a pointer's count.
constexpr std::uint32_t noValues = UINT32_MAX;
constexpr std::uint32_t valuesLeftOut = UINT32_MAX - 1;

constexpr std::uint32_t storedSize(const Type& scalar) {
    return scalar.kind == Kind::Size || scalar.kind == Kind::Handle ? 8 : scalar.size;
}

// Quicker than a vector for many small values, and it keeps its memory.
class Output {
public:
    std::uint8_t* room(std::size_t bytes) {
        if (!hasRoom(bytes))
            grow(bytes);
        return takeRoom(bytes);
    }
    bool hasRoom(std::size_t bytes) const { return m_capacity - m_size >= bytes; }
    std::uint8_t* takeRoom(std::size_t bytes) {
        return &m_data[std::exchange(m_size, m_size + bytes)];
    }
    void append(const void* data, std::size_t bytes) {
        if (bytes != 0)
            std::memcpy(room(bytes), data, bytes);
    }
    template <class T>
    void put(const T& value) {
        std::memcpy(room(sizeof value), &value, sizeof value);
    }
    template <class T>
    void putAt(std::size_t offset, const T& value) {
        std::memcpy(&m_data[offset], &value, sizeof value);
    }

    ByteView bytes() const { return {m_data.get(), m_size}; }
    Bytes copy() const { return {m_data.get(), m_data.get() + m_size}; }
    std::size_t size() const { return m_size; }
    void clear() { m_size = 0; }

private:
    void grow(std::size_t bytes) {
        const std::size_t capacity = std::max({2 * m_capacity, m_size + bytes, std::size_t(256)});
        auto data = std::make_unique_for_overwrite<std::uint8_t[]>(capacity);
        std::copy_n(m_data.get(), m_size, data.get());
        m_data = std::move(data);
        m_capacity = capacity;
    }

    std::unique_ptr<std::uint8_t[]> m_data;
    std::size_t m_size = 0;
    std::size_t m_capacity = 0;
};

// Throws WireError rather than read past its end.
class Input {
public:
    explicit Input(ByteView bytes) : m_rest(bytes) {}

    ByteView take(std::uint64_t bytes) {
        if (bytes > m_rest.size())
            throw WireError("a call ends in the middle of a value");
        return std::exchange(m_rest, m_rest.subspan(bytes)).first(bytes);
    }
    template <class T>
    T get() {
        return valueAt<T>(take(sizeof(T)).data());
    }
    std::uint64_t scalar(const Type& type) {
        std::uint64_t value = 0;
        std::memcpy(&value, take(storedSize(type)).data(), storedSize(type));
        return value;
    }
    std::size_t left() const { return m_rest.size(); }

private:
    ByteView m_rest;
};

} // namespace stillframe::protocol::calls
