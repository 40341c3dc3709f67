// A swap chain's buffer may have an sRGB view although its own format is plain, which no other
// texture may. The player makes most back buffers as textures, but those with a swap chain.
#pragma once

#include "wrappers/d3d/replay/capture_file.h"
#include "wrappers/d3d/system/com.h"

#include <set>

namespace stillframe::d3d {

class BackBuffers {
public:
    explicit BackBuffers(const CaptureFile& file);

    // In place of that call of the device's. Null if it makes no such buffer, or none can be had.
    Com<IUnknown> make(const Call& call, IUnknown* device);

private:
    std::set<Ref> m_viewedAsSrgb;
    std::vector<Com<IUnknown>> m_chains;
};

} // namespace stillframe::d3d
