// An OpenGL capture as steps. The player's thread.
#pragma once

#include "player/reduce/draft.h"
#include "wrappers/gl/replay/names.h"

#include <deque>

namespace stillframe::gl {

class Draft : public player::Draft {
public:
    // `frame` is a position among the file's.
    Draft(const CaptureFile& file, std::size_t frame);

    struct Entry {
        Call call;
        player::StepId step = player::noStep; // with none, no replay needs it
        ByteView arrayData;                   // of a client array, which may be an earlier call's
    };

    const CaptureFile& file() const { return m_file; }
    std::size_t frame() const { return m_frame; }
    // The calls that make the objects, and then the frames'.
    const std::vector<Entry>& entries() const { return m_entries; }
    std::size_t firstOfFrames() const { return m_firstOfFrames; }
    // A share group stands for its first context.
    std::uint32_t contextOf(std::uint32_t scope) const;
    ObjectKey keyOf(std::uint32_t context, NameClass nameClass, GLuint name) const;
    // Empty if it has none.
    std::string labelOf(const ObjectKey& key) const;

    std::vector<player::Parcel> write(const player::Selection& selection) const override;

private:
    friend class Dissection;

    void readObjects();

    const CaptureFile& m_file;
    std::size_t m_frame;
    std::deque<Bytes> m_blocks;
    std::vector<Entry> m_entries;
    std::size_t m_firstOfFrames = 0;
    std::map<ObjectKey, std::string> m_labels;
};

// The parameter whose block fills a buffer, an image or a client array.
std::optional<std::size_t> dataParameterOf(Call call);
// The source of a GLSL or an assembly shader, if the call gives one.
std::optional<std::string> shaderSourceOf(Call call);
bool isMarker(Call call);

} // namespace stillframe::gl
