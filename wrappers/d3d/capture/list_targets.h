// What a command list writes. Its bindings cannot be asked for, so they are followed through its
// calls. It lives within the call that executes the list.
#pragma once

#include "wrappers/d3d/state/targets.h"

#include <map>

namespace stillframe::d3d {

class ListTargets {
public:
    // Each of the list's calls in turn. Its objects are pointers.
    void follow(const Method& method, const Word* arguments);
    const std::vector<RenderTarget>& written() const { return m_written; }

private:
    using Slots = std::map<std::size_t, IUnknown*>;

    void add(const RenderTarget& target);
    void add(const Slots& slots);

    Slots m_drawn; // the depth target comes after the colours
    Slots m_streamed;
    Slots m_dispatched;
    std::vector<RenderTarget> m_written;
};

} // namespace stillframe::d3d
