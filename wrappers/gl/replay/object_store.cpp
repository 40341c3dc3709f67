#include "wrappers/gl/replay/object_store.h"

#include "player/player_loop.h"

#include <fmt/format.h>
#include <future>

namespace stillframe::gl {
namespace {

// Adds whatever can be reached from `keys` by the links that `follows` accepts.
void close(std::set<ObjectKey>& keys, const std::map<ObjectKey, std::set<ObjectKey>>& links,
           auto follows) {
    std::vector<ObjectKey> open(keys.begin(), keys.end());
    while (!open.empty()) {
        const auto found = links.find(open.back());
        open.pop_back();
        if (found == links.end() || !follows(found->first))
            continue;
        for (const ObjectKey& key : found->second)
            if (keys.insert(key).second)
                open.push_back(key);
    }
}

ObjectKey keyOfSection(Arguments call) {
    return {call.at(0), call.at<NameClass>(1), call.at(2)};
}

// Goes on from the bytes that are there already, as far as those calls do.
void appendWritten(Bytes& bytes, Changes::Stretch wanted, ByteView calls) {
    for (const Call call : CallRange(calls)) {
        if (call.id() != Id::sfBufferWrite)
            continue;
        const ByteView given = call.block(3).value_or(ByteView());
        const GLint64 next = wanted.first + std::ssize(bytes);
        const GLint64 start = stretchWrittenBy(call.arguments()).first;
        const GLint64 end = std::min<GLint64>(start + std::ssize(given), wanted.second);
        if (start <= next && next < end)
            bytes.insert(bytes.end(), given.begin() + (next - start),
                         given.begin() + (end - start));
    }
}

} // namespace

ObjectStore::ObjectStore(const CaptureFile& file, Device& device, Names& names, Executor& executor,
                         Warnings& warnings)
    : m_file(file), m_device(device), m_names(names), m_executor(executor), m_warnings(warnings) {}

void ObjectStore::enter(std::uint32_t scope) {
    for (const ContextLayout& context : m_file.layout().contexts) {
        if (context.id != scope && context.shareGroup != scope)
            continue;
        if (m_device.place().context != context.id)
            m_device.use({context.id});
        return;
    }
    throw protocol::WireError("an object belongs to no context");
}

void ObjectStore::makeReachable(Changes& changes) {
    NamedInFrame named;
    for (const Call call : m_file.calls())
        forEachName(call,
                    [&](NameClass nameClass, GLuint name) { named.emplace(nameClass, name); });
    const std::vector<std::size_t>& blocks = m_file.objectBlocks();
    const auto unpack = [&](std::size_t at) {
        return std::async(std::launch::async, [&, at] {
            return at < blocks.size() ? m_file.readCalls(blocks[at]) : Bytes();
        });
    };
    std::future<Bytes> next = unpack(0);
    std::map<ObjectKey, std::size_t> lastBlockOf;
    bool isReplaced = false;
    for (std::size_t at = 0; at < blocks.size(); ++at) {
        player::reportProgress("Making the frame's objects", at, blocks.size());
        player::reportActivity("reading the capture");
        const Bytes bytes = next.get();
        next = unpack(at + 1);
        for (const Call call : CallRange(bytes)) {
            if (call.id() == Id::sfSection) {
                std::size_t& last = lastBlockOf[keyOfSection(call.arguments())];
                if (!m_file.holdsOutlines(blocks[at]))
                    last = blocks[at];
                isReplaced = last > blocks[at];
                if (!isReplaced)
                    beginSection(call.arguments(), named, changes);
                continue;
            }
            if (isReplaced)
                continue;
            if (m_sections.empty())
                throw protocol::WireError("a call belongs to no object");
            Section& section = m_sections.back();
            if (section.pieces.empty() || section.pieces.back().block != blocks[at])
                section.pieces.push_back(
                    {blocks[at], std::size_t(call.bytes().data() - bytes.data()), 0});
            section.pieces.back().size += call.bytes().size();
            if (call.id() == Id::sfBufferWrite)
                Changes::widen(section.pieces.back().writes, stretchWrittenBy(call.arguments()));
            if (!m_unmade.contains(section.key))
                runFirstTime(section, call, changes);
        }
    }
    m_lastBlock = {};
}

void ObjectStore::beginSection(Arguments call, const NamedInFrame& named, Changes& changes) {
    const ObjectKey key = keyOfSection(call);
    if (key.nameClass == NameClass::None || key.nameClass >= NameClass::Surface)
        throw protocol::WireError("an object is of no known kind");
    // A list that is being compiled would take in the calls that make what it names.
    if (key.nameClass == NameClass::List)
        makeRest(changes);
    const bool mayWait = key.nameClass == NameClass::Texture ||
                         key.nameClass == NameClass::Program ||
                         key.nameClass == NameClass::Framebuffer;
    const bool isNew = m_uses.try_emplace(key).second;
    if (isNew ? mayWait && key.name != 0 && !named.contains({key.nameClass, key.name})
              : m_unmade.contains(key))
        m_unmade[key].push_back(m_sections.size());
    if (key.nameClass == NameClass::Buffer)
        m_ofBuffers[key].push_back(m_sections.size());
    m_sections.push_back({key, call.at<SectionPart>(3)});
    enter(key.scope);
}

void ObjectStore::makeRest(Changes& changes) {
    // In the order of the file, so that each block is unpacked once.
    for (std::size_t at = 0; at < m_sections.size() && !madeAll(); ++at)
        makeNow(m_sections[at].key, changes);
}

void ObjectStore::makeNow(ObjectKey key, Changes& changes) {
    const auto unmade = m_unmade.extract(key);
    for (const std::size_t at : unmade ? unmade.mapped() : std::vector<std::size_t>()) {
        const Bytes calls = callsOf(m_sections[at]);
        enter(key.scope);
        for (const Call call : CallRange(calls))
            runFirstTime(m_sections[at], call, changes);
    }
}

void ObjectStore::noteUses(const Section& section, Call call, Changes& changes) {
    forEachName(call, [&](NameClass nameClass, GLuint name) {
        const ObjectKey used = m_names.keyOf(nameClass, name);
        // A list finds the lists that it calls by name, when it runs.
        if (name == 0 || used == section.key || nameClass == NameClass::List)
            return;
        m_uses[section.key].insert(used);
        m_users[used].insert(section.key);
        if (m_unmade.contains(used)) {
            const Place place = m_device.place();
            makeNow(used, changes);
            m_device.use(place);
        }
    });
}

void ObjectStore::runFirstTime(const Section& section, Call call, Changes& changes) {
    const Command& command = call.command();
    const bool inList = section.key.nameClass == NameClass::List;
    noteUses(section, call, changes);
    changes.listsWriteTextures |= inList && command.has(Trait::WritesTexture);
    const bool stores =
        !inList && section.key.name != 0 &&
        command.has(Trait::WritesTexture | Trait::WritesBuffer | Trait::WritesRenderbuffer);
    if (stores)
        clearErrors();
    m_executor.run(call);
    if (const GLenum error = stores ? glGetError() : GL_NO_ERROR; error != GL_NO_ERROR)
        m_warnings.certain.add(fmt::format("This driver cannot rebuild {} {}: {}({}) raises {}.",
                                           nameOf(section.key.nameClass), section.key.name,
                                           command.name, argumentsText(call), enumName(error)));
}

ByteView ObjectStore::callsOf(const Piece& piece) {
    player::reportActivity("reading the capture");
    if (m_lastBlock.first != piece.block || m_lastBlock.second.empty())
        m_lastBlock = {piece.block, m_file.readCalls(piece.block)};
    return ByteView(m_lastBlock.second).subspan(piece.offset, piece.size);
}

Bytes ObjectStore::callsOf(const Section& section) {
    Bytes calls;
    for (const Piece& piece : section.pieces) {
        const ByteView bytes = callsOf(piece);
        calls.insert(calls.end(), bytes.begin(), bytes.end());
    }
    return calls;
}

// What that part held at the frame's start. Null if the capture lacks any of it.
const Bytes* ObjectStore::firstBytes(const ObjectKey& buffer, Changes::Stretch wanted) {
    auto& [known, bytes] = m_firstBytes[buffer];
    if (std::exchange(known, wanted) != wanted) {
        bytes.clear();
        for (const std::size_t section : m_ofBuffers[buffer])
            for (const Piece& piece : m_sections[section].pieces)
                if (piece.writes.first < wanted.second && piece.writes.second > wanted.first)
                    appendWritten(bytes, wanted, callsOf(piece));
    }
    return std::ssize(bytes) == wanted.second - wanted.first ? &bytes : nullptr;
}

void ObjectStore::runAgain(Section& section) {
    if (!section.calls)
        section.calls = callsOf(section);
    enter(section.key.scope);
    m_executor.run(*section.calls);
}

std::set<ObjectKey> ObjectStore::toRemake(const Changes& changes) {
    std::set<ObjectKey> keys = changes.written;
    // Handles in a buffer are the player's own, wherever they stand.
    for (const auto& [buffer, stretch] : changes.patched)
        if (!keys.contains(buffer) &&
            (m_executor.bindless().inUse() || firstBytes(buffer, stretch) == nullptr))
            keys.insert(buffer);
    const bool listsWrite = changes.callsLists && changes.listsWriteTextures;
    if (listsWrite)
        for (const auto& [key, uses] : m_uses)
            if (key.nameClass == NameClass::Texture)
                keys.insert(key);
    // A write to a framebuffer, a view or a feedback object lands in what it holds.
    close(keys, m_uses, [](const ObjectKey& key) {
        return key.nameClass == NameClass::Framebuffer || key.nameClass == NameClass::Texture ||
               key.nameClass == NameClass::TransformFeedback;
    });
    for (const ObjectKey& key : changes.refilled)
        if (!listsWrite && !changes.written.contains(key))
            keys.erase(key);
    close(keys, m_users, [](const ObjectKey&) { return true; });
    return keys;
}

void ObjectStore::restore(const Changes& changes) {
    const std::set<ObjectKey> remade = toRemake(changes);
    std::set<ObjectKey> mentioned = changes.mentioned;
    for (const auto& [key, uses] : m_uses)
        if ((key.nameClass == NameClass::List && changes.callsLists) ||
            (key.nameClass == NameClass::Pipeline && mentioned.contains(key)))
            mentioned.insert(uses.begin(), uses.end());
    for (const ObjectKey& key : remade) {
        enter(key.scope);
        m_names.destroy(key.nameClass, key.name);
    }
    for (Section& section : m_sections)
        if ((remade.contains(section.key) ||
             (section.part == SectionPart::Values &&
              (section.key.name == 0 || mentioned.contains(section.key)))) &&
            !m_unmade.contains(section.key))
            runAgain(section);
    for (const auto& [buffer, stretch] : changes.patched) {
        const Bytes* bytes = remade.contains(buffer) ? nullptr : firstBytes(buffer, stretch);
        if (bytes == nullptr)
            continue;
        enter(buffer.scope);
        const ScopedBuffer bound(GL_ARRAY_BUFFER, m_names.ours(NameClass::Buffer, buffer.name));
        glBufferSubData(GL_ARRAY_BUFFER, stretch.first, std::ssize(*bytes), bytes->data());
    }
    m_lastBlock = {};
}

} // namespace stillframe::gl
