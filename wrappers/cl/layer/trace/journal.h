// The writing end of the journal (wrappers/cl/protocol/journal.h). Any thread.
#pragma once

#include "protocol/link/target_messages.h"
#include "wrappers/cl/layer/hooks/functions.h"

namespace stillframe::cl {

// What the server wants. Set before the first call.
struct Config {
    protocol::TraceDetail detail = protocol::TraceDetail::Commands;
    bool captures = false;
    bool forked = false; // in a child, whose calls only pass through
};

extern Config config;
extern protocol::journal::Header* journalHeader; // never null

void openJournal(const std::string& path);
// A path in the server's private folder, which all processes of the run share.
std::string besideJournal(const std::string& name);
// Nothing more is written; the reader is told that errno.
void stopJournal(int error);

// Returns how many records of that type came before.
std::uint64_t appendRecord(protocol::journal::RecordType type, protocol::ByteView bytes);

template <class T>
protocol::ByteView bytesOf(const T& value) {
    return {reinterpret_cast<const std::uint8_t*>(&value), sizeof value};
}

// Tells the user, once, of something that cannot be measured.
void noteOnce(const std::string& text);

// Returns the object's number.
std::uint64_t noteCreated(Id function, Kind kind, Word handle);
void noteReference(Id function, Word handle, protocol::journal::Reference::Change change);
void describeObject(Word handle, const std::string& text, std::uint64_t bytes = 0);
std::string objectName(Kind kind, std::uint64_t number);

// Read first, so that threads that repeat a call do not fight over the cache line.
inline void noteLastFunction(Id id) {
    const std::uint32_t number = static_cast<std::uint32_t>(id) + 1;
    if (journalHeader->lastFunction.load(std::memory_order_relaxed) != number)
        journalHeader->lastFunction.store(number, std::memory_order_relaxed);
}

// Remembered, since each record has one.
std::uint32_t threadId();

} // namespace stillframe::cl
