// Lists a pixel's fragments with some causes of rejection switched off. The player's thread.
#pragma once

#include "player/debug/fragments.h"

namespace stillframe::player {

using Fragments = std::vector<protocol::Fragment>;

// The back end cannot run a variant. The message is its reason.
class Refusal : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class FragmentLists {
public:
    // Each keeps all that those before it keep. Short of the shader, fragments are only identified.
    enum class UpTo : std::uint8_t { Nothing, Clipping, Culling, Scissors, Shader, AlphaTest };

    FragmentLists(Backend& backend, const FragmentQuestion& question, DrawId draw)
        : m_backend(backend), m_question(question), m_draw(draw) {}

    // `known` is returned if there are just as many.
    Fragments list(UpTo last, const Fragments* known = nullptr);
    Result one(UpTo last, FragmentChoice choice);
    // Of the real draw at the pixel, against its own targets.
    bool anyPasses(TestSet without);

private:
    Variant variantOf(UpTo last, FragmentChoice choice) const;

    Backend& m_backend;
    const FragmentQuestion& m_question;
    DrawId m_draw;
};

using Positions = std::vector<std::size_t>;
using SameFragment = bool (*)(const protocol::Fragment&, const protocol::Fragment&);

// For each of `some`, its position among `all`, of which it is a subsequence. Empty if it is none.
// If `all` is `cut` short, `some` may go on beyond it.
std::optional<Positions> align(const Fragments& all, const Fragments& some, SameFragment same,
                               bool cut, bool fromEnd = false);

} // namespace stillframe::player
