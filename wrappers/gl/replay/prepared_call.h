// A stored call turned into the arguments that the driver takes, with the memory that they point
// to. The player's thread.
#pragma once

#include "wrappers/gl/replay/names.h"
#include "wrappers/gl/state/pixel_store.h"

namespace stillframe::gl {

class PreparedCall {
public:
    // Throws protocol::WireError if a block is shorter than the call would read.
    PreparedCall(Call call, Names& names, const Features& features);

    // False if it points to memory that only the program had.
    bool runnable() const { return m_runnable; }
    Arguments arguments() const { return {id, words.data()}; }
    // Makes an array of 32-bit values ours to change.
    std::span<GLuint> ownArray(std::size_t parameter);

    Id id;
    std::array<Word, maxWords> words{};

private:
    void prepareBlock(std::size_t parameter, ByteView block, const Features& features);
    void prepareBare(std::size_t parameter);
    void translateNames(std::size_t parameter, Names& names);
    void splitStrings(std::size_t parameter);
    void pointToIndexLists(std::size_t parameter, ByteView block);

    Call m_call;
    bool m_runnable = true;
    std::map<std::size_t, std::vector<GLuint>> m_arrays;
    std::vector<const void*> m_pointers;
    std::optional<TightPixels> m_tight;
};

} // namespace stillframe::gl
