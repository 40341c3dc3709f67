// What draws really see of the managed textures whose upload may lag behind the program's writes.
// Used under its recording's lock.
#pragma once

#include "wrappers/d3d/capture/live_call.h"

#include <set>

namespace stillframe::d3d {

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
