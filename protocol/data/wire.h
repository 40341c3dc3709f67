// The binary form of the neutral data types: little-endian numbers, and a 32-bit count before
// each string or list. A struct is its members, one after another. Any thread.
#pragma once

#include "base/bytes.h"

#include "protocol/data/members.h"
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace stillframe::protocol {

static_assert(std::endian::native == std::endian::little);

using base::Bytes;
using base::ByteView;

class WireError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <class T>
concept WireScalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <class T>
concept WireStruct = std::is_aggregate_v<T>;

class WireWriter {
public:
    template <WireScalar T>
    void put(T value) {
        append(&value, sizeof value);
    }
    void put(const std::string& text) { putRun(text); }
    void put(const Bytes& bytes) { putRun(bytes); }
    template <class T>
    void put(const std::vector<T>& items) {
        put(static_cast<std::uint32_t>(items.size()));
        for (const T& item : items)
            put(item);
    }
    template <class T>
    void put(const std::optional<T>& value) {
        put(value.has_value());
        if (value)
            put(*value);
    }
    template <WireStruct T>
    void put(const T& value) {
        std::apply([this](const auto&... member) { (this->put(member), ...); }, membersOf(value));
    }

    Bytes take() { return std::move(m_bytes); }

private:
    void putRun(const auto& run) {
        put(static_cast<std::uint32_t>(run.size()));
        append(run.data(), run.size());
    }
    void append(const void* data, std::size_t size) {
        const auto* first = static_cast<const std::uint8_t*>(data);
        m_bytes.insert(m_bytes.end(), first, first + size);
    }

    Bytes m_bytes;
};

// Throws WireError rather than read past its input; memory grows only with the bytes read.
class WireReader {
public:
    explicit WireReader(ByteView input) : m_rest(input) {}

    template <WireScalar T>
    void get(T& value) {
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
    }
    void get(bool& value) { value = take(1)[0] != 0; }
    void get(std::string& text) { getRun(text); }
    void get(Bytes& bytes) { getRun(bytes); }
    template <class T>
    void get(std::vector<T>& items) {
        for (std::uint32_t left = count(); left > 0; --left)
            get(items.emplace_back());
    }
    template <class T>
    void get(std::optional<T>& value) {
        bool present = false;
        get(present);
        if (present)
            get(value.emplace());
    }
    template <WireStruct T>
    void get(T& value) {
        std::apply([this](auto&... member) { (this->get(member), ...); }, membersOf(value));
    }

    bool atEnd() const { return m_rest.empty(); }

private:
    std::uint32_t count() {
        std::uint32_t value = 0;
        get(value);
        return value;
    }
    void getRun(auto& run) {
        const ByteView bytes = take(count());
        run.assign(bytes.begin(), bytes.end());
    }
    ByteView take(std::size_t size) {
        if (size > m_rest.size())
            throw WireError("the data ends in the middle of a value");
        const ByteView taken = m_rest.first(size);
        m_rest = m_rest.subspan(size);
        return taken;
    }

    ByteView m_rest;
};

template <class T>
Bytes encode(const T& value) {
    WireWriter writer;
    writer.put(value);
    return writer.take();
}

template <class T>
T decode(ByteView bytes) {
    WireReader reader(bytes);
    T value{};
    reader.get(value);
    if (!reader.atEnd())
        throw WireError("the data goes on after its last value");
    return value;
}

} // namespace stillframe::protocol
