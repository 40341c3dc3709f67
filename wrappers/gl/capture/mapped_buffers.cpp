#include "wrappers/gl/capture/mapped_buffers.h"
#include "base/os/clock.h"

#include <algorithm>
#include <utility>

namespace stillframe::gl {
namespace {

constexpr GLint64 pageBytes = 4096;
// Unchanged bytes between two changes are rewritten rather than skipped, up to this many.
constexpr GLint64 bridgedBytes = 32;

GLuint bufferOf(Arguments call) {
    return call.command().find(NameClass::Buffer) ? call.get(NameClass::Buffer)
                                                  : boundBuffer(call.get(Role::Target));
}

void writeMemory(CallBuffer& out, const Mapping& mapping, GLint64 start, GLint64 end) {
    for (end = std::min(end, mapping.length); start >= 0 && start < end;
         start += Snapshot::slabBytes) {
        const GLint64 size = std::min<GLint64>(end - start, Snapshot::slabBytes);
        out.add(Id::sfBufferWrite, mapping.buffer, mapping.offset + start, size,
                ByteView(mapping.memory + start, size));
    }
}

bool has(const Mapping& mapping, GLbitfield anyOfBits) {
    return (mapping.access & anyOfBits) != 0;
}

bool writesUnannounced(const Mapping& mapping) {
    return has(mapping, GL_MAP_WRITE_BIT) && !has(mapping, GL_MAP_FLUSH_EXPLICIT_BIT);
}

} // namespace

void writeBufferPart(CallBuffer& out, const Features& features, GLuint buffer, GLint64 offset,
                     GLint64 size) {
    out.add(Id::sfBufferWrite, buffer, offset, size, 0);
    if (!readBuffer(features, buffer, offset, out.addBlock(3, size)))
        out.dropLast();
}

bool MappedBuffers::Entry::isCompared() const {
    return has(mapping, GL_MAP_PERSISTENT_BIT) && writesUnannounced(mapping);
}

void MappedBuffers::adopt(const Mapping& mapping) {
    Entry& entry = m_entries[mapping.buffer] = {mapping, {}, !has(mapping, GL_MAP_PERSISTENT_BIT)};
    if (entry.isCompared())
        entry.shadow.assign(mapping.memory, mapping.memory + mapping.length);
}

void MappedBuffers::before(CallBuffer& out, Context& context, Arguments call) {
    const Command& command = call.command();
    if (command.action == Action::Map)
        return keepContents(context, call);
    if (m_entries.empty() || (command.action != Action::Unmap && command.action != Action::Delete))
        return;
    if (command.action == Action::Delete) {
        const auto* names = call.get<const GLuint*>(NameClass::Buffer);
        for (GLsizei at = 0; names != nullptr && at < call.get<GLsizei>(Role::Count); ++at)
            m_entries.erase(names[at]);
        return;
    }
    const HiddenCalls hidden(context);
    const auto found = m_entries.find(bufferOf(call));
    if (found == m_entries.end() || found->second.readBack)
        return;
    // New storage unmaps a buffer too, so the memory may be gone.
    const ScopedBuffer bound(GL_ARRAY_BUFFER, found->first);
    if (writesUnannounced(found->second.mapping) && readMapping(context.features(), found->first))
        writeChanges(out, found->second);
    m_entries.erase(found);
}

void MappedBuffers::after(CallBuffer& out, Context& context, Arguments call) {
    const Action action = call.command().action;
    if (action != Action::Map && action != Action::Unmap && action != Action::FlushMapping)
        return;
    const HiddenCalls hidden(context);
    const GLuint buffer = bufferOf(call);
    const ScopedBuffer bound(GL_ARRAY_BUFFER, buffer);
    const std::optional<Mapping> mapping = readMapping(context.features(), buffer);
    if (action == Action::Unmap) {
        if (const auto unmapped = m_entries.extract(buffer))
            writeReadBack(out, context.features(), unmapped.mapped());
    } else if (action == Action::FlushMapping && mapping) {
        const auto start = call.get<GLintptr>(Role::Offset);
        writeMemory(out, *mapping, start, start + call.get<GLintptr>(Role::Length));
    } else if (action == Action::Map && mapping) {
        Entry& entry = m_entries[buffer] = {*mapping};
        const bool discarded =
            has(*mapping, GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
        if (entry.isCompared() && discarded)
            writeMemory(out, *mapping, 0, mapping->length);
        if (entry.isCompared()) {
            entry.shadow.assign(mapping->memory, mapping->memory + mapping->length);
        } else if (writesUnannounced(*mapping) && !discarded) {
            entry.readBack = true;
            entry.shadow = std::exchange(m_keptContents, {});
        }
    }
}

// Mapped memory may be a staging copy that does not hold the buffer's bytes, so what the program
// leaves untouched there is learned from the buffer itself, before and after.
void MappedBuffers::keepContents(Context& context, Arguments call) {
    const bool ranged = call.command().find(Role::Length).has_value();
    const GLbitfield access = call.get("access");
    constexpr GLbitfield others = GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT |
                                  GL_MAP_FLUSH_EXPLICIT_BIT | GL_MAP_PERSISTENT_BIT;
    m_keptContents.clear();
    if (ranged ? (access & (others | GL_MAP_WRITE_BIT)) != GL_MAP_WRITE_BIT
               : access == GL_READ_ONLY)
        return;
    const HiddenCalls hidden(context);
    const GLuint buffer = bufferOf(call);
    if (!glIsBuffer(buffer))
        return;
    const ScopedBuffer bound(GL_ARRAY_BUFFER, buffer);
    const GLint64 size = boundBufferSize(context.features(), GL_ARRAY_BUFFER);
    m_keptContents.resize(std::clamp<GLint64>(call.get<GLint64>(Role::Length, size), 0, size));
    if (!readBuffer(context.features(), buffer, call.get<GLint64>(Role::Offset), m_keptContents))
        m_keptContents.clear();
}

void MappedBuffers::writeReadBack(CallBuffer& out, const Features& features, Entry& entry) {
    Mapping& mapping = entry.mapping;
    if (std::ssize(entry.shadow) != mapping.length)
        return writeBufferPart(out, features, mapping.buffer, 0,
                               boundBufferSize(features, GL_ARRAY_BUFFER));
    Bytes now(mapping.length);
    mapping.memory = now.data();
    if (readBuffer(features, mapping.buffer, mapping.offset, now))
        writeChanges(out, entry);
}

void MappedBuffers::writeLentChanges(CallBuffer& out, Context& context) {
    constexpr std::uint64_t budgetNanoseconds = 5'000'000'000;
    const std::lock_guard lock(context.group->mutex);
    if (context.group->lentBuffers.empty() || m_lentNanoseconds > budgetNanoseconds)
        return;
    const std::uint64_t start = os::realNanoseconds();
    const HiddenCalls hidden(context);
    for (const GLuint buffer : context.group->lentBuffers) {
        if (!glIsBuffer(buffer))
            continue;
        const ScopedBuffer bound(GL_ARRAY_BUFFER, buffer);
        Bytes now(boundBufferSize(context.features(), GL_ARRAY_BUFFER));
        if (!readBuffer(context.features(), buffer, 0, now))
            continue;
        Entry& entry = m_lent[buffer];
        entry.mapping = {buffer, now.data(), 0, std::ssize(now)};
        if (entry.shadow.size() != now.size())
            entry.shadow.clear();
        writeChanges(out, entry);
        entry.shadow = std::move(now);
    }
    m_lentNanoseconds += os::realNanoseconds() - start;
    if (m_lentNanoseconds > budgetNanoseconds)
        out.add(Id::sfDoubt, std::string("The program lends its own memory to buffers "
                                         "(glBufferData with AMD_pinned_memory). Reading it before "
                                         "each draw took too long, so later writes are missing."));
}

bool MappedBuffers::anyPersistent() const {
    return std::ranges::any_of(m_entries, [](const auto& one) { return one.second.isCompared(); });
}

bool MappedBuffers::anyReadable() const {
    return std::ranges::any_of(m_entries, [](const auto& one) {
        return one.second.isCompared() && has(one.second.mapping, GL_MAP_READ_BIT);
    });
}

void MappedBuffers::writeChanges(CallBuffer& out) {
    for (auto& [buffer, entry] : m_entries)
        if (entry.isCompared())
            writeChanges(out, entry);
}

void MappedBuffers::acceptChanges() {
    for (auto& [buffer, entry] : m_entries)
        if (entry.isCompared() && has(entry.mapping, GL_MAP_READ_BIT))
            std::memcpy(entry.shadow.data(), entry.mapping.memory, entry.shadow.size());
}

void MappedBuffers::writeChanges(CallBuffer& out, Entry& entry) {
    const Mapping& mapping = entry.mapping;
    if (entry.shadow.empty())
        return writeMemory(out, mapping, 0, mapping.length);
    // Another thread may be writing: what is stored is what the shadow has taken.
    Mapping copy = mapping;
    copy.memory = entry.shadow.data();
    GLint64 start = 0;
    GLint64 end = 0;
    std::array<std::uint8_t, pageBytes> now{};
    for (GLint64 page = 0; page < mapping.length; page += pageBytes) {
        const GLint64 size = std::min(pageBytes, mapping.length - page);
        if (std::memcmp(mapping.memory + page, &entry.shadow[page], size) == 0)
            continue;
        std::memcpy(now.data(), mapping.memory + page, size);
        for (GLint64 at = page; at < page + size; ++at) {
            if (std::exchange(entry.shadow[at], now[at - page]) == now[at - page])
                continue;
            if (start == end || at > end + bridgedBytes)
                writeMemory(out, copy, std::exchange(start, at), end);
            end = at + 1;
        }
    }
    writeMemory(out, copy, start, end);
}

} // namespace stillframe::gl
