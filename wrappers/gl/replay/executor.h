// Runs stored calls on the driver: one interpreter over the generated tables. A capture may come
// from anywhere, so each block is checked against its size rule first. The player's thread.
#pragma once

#include "wrappers/gl/replay/accumulation.h"
#include "wrappers/gl/replay/bindless.h"
#include "wrappers/gl/replay/prepared_call.h"
#include "wrappers/gl/replay/programs.h"

namespace stillframe::gl {

class Executor {
public:
    Executor(Device& device, Names& names, Warnings& warnings);

    // A client array's block must outlive the draws that read it.
    void run(Call call);
    void run(ByteView calls);
    // For one that has run before. It is not named if the driver dies in it, which saves time.
    void runKnown(Call call);
    // Forgets what one replay left behind.
    void reset();

    // Whether conditional rendering lets the context in use draw.
    bool conditionPasses() { return !m_contexts[m_device.place().context].blocked; }
    void setCondition(bool passes);
    // A condition would hold back the player's own blits and dispatches too.
    auto unconditionally(const auto& work) {
        const ScopeExit restore([this, passes = conditionPasses()] { setCondition(passes); });
        setCondition(true);
        return work();
    }

    // Whether the capture lacks that object's contents, as the frame cannot reach them.
    bool isLeftOut(const ObjectKey& key) const { return m_leftOut.contains(key); }
    // Those whose contents could not be read, with the causes.
    const std::map<ObjectKey, std::string>& missing() const { return m_missing; }
    // The player's plain texture that an external one shows; 0 for any other.
    GLuint imageOfExternal(const ObjectKey& key) const {
        return m_externalImages.contains(key) ? m_externalImages.at(key) : 0;
    }
    Programs& programs() { return m_programs; }
    Bindless& bindless() { return m_bindless; }

private:
    struct ContextState {
        std::map<std::pair<GLenum, GLuint>, ByteView> clientArrays;
        GLuint emptyQuery = 0;
        bool blocked = false;
    };
    // Where this driver put a program's uniforms and blocks, if not where the program's did.
    using Positions = std::map<std::pair<GLenum, GLint>, GLint>;

    // Most calls of a frame need little or nothing done to their stored words.
    struct Way {
        bool ordinary;
        bool hasNames;
        bool hasPositions;
    };

    void runWithOurNames(Call call);
    void runPrepared(Call call);
    bool replace(Call call, PreparedCall& prepared);
    bool chooseBuffers(Call call, PreparedCall& prepared);
    void translatePosition(PreparedCall& prepared, std::size_t parameter);
    void finish(Call call, PreparedCall& prepared, Word result);

    // pseudo_calls.cpp
    void runPseudo(Call call);
    void setVertexArray(Call call);
    void paint(Call call);
    void setExternalImage(Call call);
    void noteProgramResource(Call call);

    Device& m_device;
    Names& m_names;
    Warnings& m_warnings;
    Accumulation m_accumulation;
    Programs m_programs;
    Bindless m_bindless;
    std::vector<Way> m_ways; // by command
    std::map<std::uint32_t, ContextState> m_contexts;
    std::map<std::pair<std::uint32_t, GLuint>, Positions> m_positions; // by group and our program
    std::map<std::size_t, std::vector<GLuint>> m_resultBuffers;        // the driver keeps pointers
    std::set<GLenum> m_windowBuffersDrawn;
    std::set<ObjectKey> m_leftOut;
    std::map<ObjectKey, std::string> m_missing;
    std::map<ObjectKey, GLuint> m_externalImages;
};

} // namespace stillframe::gl
