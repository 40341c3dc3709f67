#include "wrappers/gl/replay/object_store.h"

#include "wrappers/common/player_loop.h"

#include <fmt/format.h>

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

void ObjectStore::makeAll(Changes& changes) {
    std::size_t done = 0;
    for (const std::size_t block : m_file.objectBlocks()) {
        common::reportProgress("Making the frame's objects", done++, m_file.objectBlocks().size());
        const Bytes bytes = m_file.readCalls(block);
        for (const Call call : CallRange(bytes)) {
            const Arguments arguments = call.arguments();
            if (call.id() == Id::sfSection) {
                const ObjectKey key{arguments.at(0), arguments.at<NameClass>(1), arguments.at(2)};
                if (key.nameClass == NameClass::None || key.nameClass >= NameClass::Surface)
                    throw protocol::WireError("an object is of no known kind");
                m_sections.push_back({key, arguments.at<SectionPart>(3)});
                m_uses[key];
                enter(key.scope);
                continue;
            }
            if (m_sections.empty())
                throw protocol::WireError("a call belongs to no object");
            std::vector<Piece>& pieces = m_sections.back().pieces;
            if (pieces.empty() || pieces.back().block != block)
                pieces.push_back({block, std::size_t(call.bytes().data() - bytes.data()), 0});
            pieces.back().size += call.bytes().size();
            runFirstTime(m_sections.back(), call, changes);
        }
    }
}

void ObjectStore::runFirstTime(const Section& section, Call call, Changes& changes) {
    const Command& command = call.command();
    const bool inList = section.key.nameClass == NameClass::List;
    forEachName(call, [&](NameClass nameClass, GLuint name) {
        const ObjectKey used = m_names.keyOf(nameClass, name);
        // A list finds the lists that it calls by name, when it runs.
        if (name == 0 || used == section.key || nameClass == NameClass::List)
            return;
        m_uses[section.key].insert(used);
        m_users[used].insert(section.key);
    });
    changes.listsWriteTextures |= inList && command.has(Trait::WritesTexture);
    const bool stores =
        !inList && section.key.name != 0 &&
        command.has(Trait::WritesTexture | Trait::WritesBuffer | Trait::WritesRenderbuffer);
    if (stores)
        failed();
    m_executor.run(call);
    if (const GLenum error = stores ? glGetError() : GL_NO_ERROR; error != GL_NO_ERROR)
        m_warnings.certain.add(fmt::format("This driver cannot rebuild {} {}: {}({}) raises {}.",
                                           nameOf(section.key.nameClass), section.key.name,
                                           command.name, argumentsText(call), enumName(error)));
}

void ObjectStore::runAgain(Section& section) {
    if (!section.calls) {
        section.calls.emplace();
        for (const Piece& piece : section.pieces) {
            if (m_lastBlock.first != piece.block || m_lastBlock.second.empty())
                m_lastBlock = {piece.block, m_file.readCalls(piece.block)};
            const ByteView bytes = ByteView(m_lastBlock.second).subspan(piece.offset, piece.size);
            section.calls->insert(section.calls->end(), bytes.begin(), bytes.end());
        }
    }
    enter(section.key.scope);
    m_executor.run(*section.calls);
}

std::set<ObjectKey> ObjectStore::toRemake(const Changes& changes) {
    std::set<ObjectKey> keys = changes.written;
    if (changes.callsLists && changes.listsWriteTextures)
        for (const auto& [key, uses] : m_uses)
            if (key.nameClass == NameClass::Texture)
                keys.insert(key);
    // A write to a framebuffer, a view or a feedback object lands in what it holds.
    close(keys, m_uses, [](const ObjectKey& key) {
        return key.nameClass == NameClass::Framebuffer || key.nameClass == NameClass::Texture ||
               key.nameClass == NameClass::TransformFeedback;
    });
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
        if (remade.contains(section.key) ||
            (section.part == SectionPart::Values &&
             (section.key.name == 0 || mentioned.contains(section.key))))
            runAgain(section);
    m_lastBlock = {};
}

} // namespace stillframe::gl
