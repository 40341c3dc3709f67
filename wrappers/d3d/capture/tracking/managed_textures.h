// A managed texture of Direct3D 9 has two copies, and the runtime uploads the program's only where
// it knows of a change. This marks the textures that were written in a way that it may miss. Any
// thread.
#pragma once

#include "wrappers/d3d/capture/live_call.h"

#include <set>

namespace stillframe::d3d {

// Such a method must be hooked even while nobody looks.
bool writesImage9(const Method& method);
// After each call that has succeeded.
void trackManagedTextures(const LiveCall& call);

// What draws really see of those textures. Used under its recording's lock.
class ManagedCopies {
public:
    // Of the methods that are not replayed, those that `note` is for.
    static bool mustSee(const Method& method);
    // A call that writes a texture, may upload one, or opens or closes a query.
    void note(const LiveCall& call);

    // Before a draw. Hands out the device's copy of each such texture that is bound and may have
    // changed since it was last read.
    void readBound(const LiveCall& draw, const std::function<void(const Written&)>& take);

private:
    std::set<Ref> m_current;
    std::set<IUnknown*> m_openQueries; // they would count the samples of our own draws
};

} // namespace stillframe::d3d
