#include "server/opencl/journal/reader.h"

#include "server/support/error.h"

#include <algorithm>

namespace stillframe::server::journal {

Reader::Reader(const Journal& journal) {
    m_file.rdbuf()->pubsetbuf(m_buffer.data(), m_buffer.size());
    m_file.open(journal.path(), std::ios::binary);
    if (!m_file)
        throw Error(Fault::Failed, "cannot read {}: {}. Run the program again.",
                    journal.path().string(), describeErrno());
    // A wrapper that has only just been welcomed, or that found no room, has written nothing.
    if (m_file.read(reinterpret_cast<char*>(m_header.get()), sizeof(records::Header)))
        m_left = m_header->length;
    else
        m_notes.emplace_back(
            "nothing is recorded. If the program has made calls, give TMPDIR room.");
    m_file.seekg(records::headerBytes);
    if (next()) {
        m_vocabulary = protocol::decode<records::Vocabulary>(m_bytes);
        for (const records::Constant& constant : m_vocabulary.constants)
            m_constants.emplace(std::pair(constant.group, constant.value), constant.name);
    }
}

bool Reader::next() {
    if (m_type == RecordType::Call && !m_lastReleased.empty())
        m_lastReleased.erase(plain<records::Call>().thread);
    records::RecordHeader record{};
    const auto read = [&](void* into, std::streamsize size) {
        return m_file.rdbuf()->sgetn(static_cast<char*>(into), size) == size;
    };
    if (m_left < sizeof record || !read(&record, sizeof record) ||
        record.size > m_left - sizeof record)
        return false;
    m_left -= sizeof record + record.size;
    m_type = record.type;
    m_bytes.resize(record.size);
    if (!read(m_bytes.data(), record.size))
        return false;
    if (m_type == RecordType::Reference) {
        follow(plain<records::Reference>());
    } else if (m_type == RecordType::Description) {
        auto description = protocol::decode<records::Description>(m_bytes);
        m_objects[description.handle].description = std::move(description.text);
        m_objects[description.handle].bytes = description.bytes;
    } else if (m_type == RecordType::Note) {
        m_notes.push_back(protocol::decode<std::string>(m_bytes));
    }
    return true;
}

void Reader::follow(const records::Reference& reference) {
    using Change = records::Reference::Change;
    if (reference.change == Change::Created) {
        m_objects[reference.handle] = {reference.kind, reference.number, reference.function, 1};
    } else if (const auto found = m_objects.find(reference.handle); found != m_objects.end()) {
        Object& object = found->second;
        object.references = std::max<std::int64_t>(
            object.references + (reference.change == Change::Retained ? 1 : -1), 0);
        if (object.references == 0)
            m_lastReleased[reference.thread] = {reference.handle, {object.kind, object.number}};
    }
}

const std::string& Reader::functionName(std::size_t position) const {
    return m_vocabulary.functions.at(position).name;
}

const std::string* Reader::constantName(std::uint8_t group, std::uint64_t value) const {
    const auto found = m_constants.find({group, value});
    return found == m_constants.end() ? nullptr : &found->second;
}

std::string Reader::errorName(std::int64_t error) const {
    const std::string* name = constantName(0, error);
    return name ? *name : fmt::format("error {}", error);
}

const Object* Reader::objectAt(std::uint64_t handle, std::uint32_t thread) const {
    if (const auto last = m_lastReleased.find(thread);
        last != m_lastReleased.end() && last->second.first == handle)
        return &last->second.second;
    const auto found = m_objects.find(handle);
    return found == m_objects.end() ? nullptr : &found->second;
}

std::string Reader::nameOf(const Object& object) const {
    return fmt::format("{}:{}", m_vocabulary.kinds.at(object.kind), object.number);
}

std::vector<Object> Reader::liveObjects() const {
    std::vector<Object> live;
    for (const auto& [handle, object] : m_objects) {
        if (object.references > 0)
            live.push_back(object);
    }
    std::ranges::sort(live, {}, [](const Object& one) { return std::pair(one.kind, one.number); });
    return live;
}

// The wrapper also stops when the server lets go of it.
bool Reader::stoppedEarly() const {
    return m_vocabulary.functions.empty() || (m_header->failure != 0 && m_header->failure != EPIPE);
}

std::vector<std::string> Reader::gaps() const {
    std::vector<std::string> gaps = m_notes;
    if (const int error = m_header->failure; error != 0 && stoppedEarly())
        gaps.push_back(
            fmt::format("the recording stopped early: {}. Set TMPDIR to a folder with room.",
                        describeErrno(error)));
    if (m_header->callsCut)
        gaps.push_back(fmt::format("only the first {} MB of calls are recorded.",
                                   records::mostCallBytes >> 20));
    return gaps;
}

} // namespace stillframe::server::journal
