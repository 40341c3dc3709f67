// The objects that existed at the frame's start: made from the capture's sections, and made again
// where a replay has changed them. The player's thread.
#pragma once

#include "wrappers/gl/replay/executor.h"

namespace stillframe::gl {

// What the frame does to objects.
struct Changes {
    using Stretch = std::pair<GLint64, GLint64>; // its start and end

    static void widen(Stretch& one, Stretch by) {
        one = {std::min(one.first, by.first), std::max(one.second, by.second)};
    }

    std::set<ObjectKey> written;          // contents, storage, attachments or existence
    std::set<ObjectKey> mentioned;        // parameters or uniforms, perhaps
    std::map<ObjectKey, Stretch> patched; // buffers, as far as only some bytes are replaced
    std::set<ObjectKey> refilled;         // the caller puts back what draws wrote to these
    bool callsLists = false;
    bool listsWriteTextures = false;
};

class ObjectStore {
public:
    ObjectStore(const CaptureFile& file, Device& device, Names& names, Executor& executor,
                Warnings& warnings);

    // These three need contexts in their first state, and leave bindings changed. A game has many
    // textures and programs that one frame cannot reach; those wait for `makeRest`.
    void makeReachable(Changes& changes);
    void makeRest(Changes& changes);
    void restore(const Changes& changes);

    bool madeAll() const { return m_unmade.empty(); }
    bool existedAtStart(const ObjectKey& key) const { return m_uses.contains(key); }

private:
    using NamedInFrame = std::set<std::pair<NameClass, GLuint>>;
    struct Piece {
        std::size_t block;
        std::size_t offset;
        std::size_t size;
        Changes::Stretch writes{INT64_MAX, 0}; // of a buffer
    };
    struct Section {
        ObjectKey key;
        SectionPart part;
        std::vector<Piece> pieces;
        std::optional<Bytes> calls; // kept once it has been needed again
    };

    void enter(std::uint32_t scope);
    void beginSection(Arguments call, const NamedInFrame& named, Changes& changes);
    void noteUses(const Section& section, Call call, Changes& changes);
    void makeNow(ObjectKey key, Changes& changes);
    ByteView callsOf(const Piece& piece);
    Bytes callsOf(const Section& section);
    const Bytes* firstBytes(const ObjectKey& buffer, Changes::Stretch wanted);
    void runFirstTime(const Section& section, Call call, Changes& changes);
    void runAgain(Section& section);
    std::set<ObjectKey> toRemake(const Changes& changes);

    const CaptureFile& m_file;
    Device& m_device;
    Names& m_names;
    Executor& m_executor;
    Warnings& m_warnings;
    std::vector<Section> m_sections;
    std::map<ObjectKey, std::set<ObjectKey>> m_uses;           // an entry for each object
    std::map<ObjectKey, std::set<ObjectKey>> m_users;          // also of names that had no object
    std::map<ObjectKey, std::vector<std::size_t>> m_unmade;    // with their sections
    std::map<ObjectKey, std::vector<std::size_t>> m_ofBuffers; // their sections
    std::map<ObjectKey, std::pair<Changes::Stretch, Bytes>> m_firstBytes;
    std::pair<std::size_t, Bytes> m_lastBlock;
};

// Of a call that has a buffer's offset and size.
Changes::Stretch stretchWrittenBy(Arguments call);
// Just before the call runs, in its context.
void noteChanges(Call call, Names& names, const ObjectStore& store, Changes& changes);

} // namespace stillframe::gl
