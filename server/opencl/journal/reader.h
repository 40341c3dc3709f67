// Goes once through what a journal held when it was opened, in flat memory, and follows the lives
// of the program's objects on the way. One thread.
#pragma once

#include "protocol/data/trace.h"
#include "server/debuggee/journal.h"
#include "wrappers/cl/protocol/journal.h"

#include <fstream>
#include <functional>
#include <map>
#include <unordered_map>

namespace stillframe::server::journal {

namespace records = protocol::journal;
using debuggee::Journal;
using debuggee::JournalList;
using records::RecordType;

// Takes a long text piece by piece.
using Sink = std::function<void(std::string_view)>;

struct Object {
    std::uint8_t kind = 0;
    std::uint64_t number = 0;
    std::uint16_t creator = 0;
    std::int64_t references = 0; // the program's own
    std::string description;
    std::uint64_t bytes = 0;
};

class Reader {
public:
    explicit Reader(const Journal& journal);

    // Moves to the next record; false after the last.
    bool next();
    RecordType type() const { return m_type; }
    protocol::ByteView bytes() const { return m_bytes; }
    template <class T>
    T plain(std::size_t offset = 0) const {
        T value{};
        if (offset + sizeof value > m_bytes.size())
            throw protocol::WireError("the program has overwritten part of its journal");
        std::memcpy(&value, &m_bytes[offset], sizeof value);
        return value;
    }

    const records::Header& header() const { return *m_header; }
    const records::Vocabulary& vocabulary() const { return m_vocabulary; }
    const std::string& functionName(std::size_t position) const;
    // Null if it has none. Group 0 is that of errors.
    const std::string* constantName(std::uint8_t group, std::uint64_t value) const;
    std::string errorName(std::int64_t error) const;

    // As of the current record. Null for a handle that no object has had.
    const Object* objectAt(std::uint64_t handle, std::uint32_t thread) const;
    std::string nameOf(const Object& object) const;
    std::vector<Object> liveObjects() const;
    // What is missing from the journal so far, as sentences.
    std::vector<std::string> gaps() const;
    bool stoppedEarly() const;

private:
    void follow(const records::Reference& reference);

    std::ifstream m_file;
    std::vector<char> m_buffer = std::vector<char>(1U << 18);
    std::unique_ptr<records::Header> m_header = std::make_unique<records::Header>();
    std::uint64_t m_left = 0;
    RecordType m_type{};
    protocol::Bytes m_bytes;
    records::Vocabulary m_vocabulary;
    std::map<std::pair<std::uint8_t, std::uint64_t>, std::string> m_constants;
    std::unordered_map<std::uint64_t, Object> m_objects;
    // A release is noted before its call and the call after, when the handle may be another's.
    std::unordered_map<std::uint32_t, std::pair<std::uint64_t, Object>> m_lastReleased;
    std::vector<std::string> m_notes;
};

// The current record, which is a Call.
protocol::TracedCall decodeCall(const Reader& reader);
// Those that have not returned, with what is known of their arguments.
std::vector<protocol::TracedCall> openCalls(const Reader& reader);

} // namespace stillframe::server::journal
