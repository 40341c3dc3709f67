// The player's handle for each bindless one that the program had. Nothing tells where a buffer
// holds one, so any aligned 64 bits that equal a handle are taken for it. The player's thread.
#pragma once

#include "wrappers/gl/replay/prepared_call.h"

#include <unordered_set>

namespace stillframe::gl {

class Bindless {
public:
    Bindless(const Device& device, Names& names) : m_device(device), m_names(names) {}
    Bindless(const Bindless&) = delete;
    Bindless& operator=(const Bindless&) = delete;
    ~Bindless();

    // Before any buffer is filled.
    void findHandles(std::span<const Call> frame);
    bool inUse() const { return !m_known.empty(); }

    // Before each call, if any is in use.
    void follow(Call call);
    // For a call that takes handles.
    void translate(Call call, PreparedCall& prepared);
    // After one that gives a handle.
    void assign(Call call, Word ours);

    // The program's name of what a uniform's handle leads to; 0 if it holds none.
    GLuint textureOf(GLuint ourProgram, GLint location) const;

private:
    using InGroup = std::pair<std::uint32_t, Word>;
    using Place = std::pair<ObjectKey, GLint64>; // a buffer, and an offset in it
    struct Handle {
        Word ours = 0;
        GLuint texture = 0;
    };

    Handle find(Word programs) const;
    void noteWrite(Call call, ByteView data);
    void writeOurs();
    void restorePrograms(GLuint ourBuffer, GLint64 offset, std::span<std::uint8_t> bytes);

    const Device& m_device;
    Names& m_names;
    std::unordered_set<Word> m_known;
    std::map<InGroup, Handle> m_handles;
    std::map<Place, Word> m_places; // with the program's handle
    std::set<Place> m_stale;        // those that do not hold ours yet
    bool m_handlesChanged = false;
    std::map<std::tuple<std::uint32_t, GLuint, GLint>, Word> m_uniforms;
    std::vector<Word> m_arguments;
};

} // namespace stillframe::gl
