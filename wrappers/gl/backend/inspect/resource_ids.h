// The ids by which users name objects: texture:3 is the program's own texture 3, and texture:3@2
// that of its second share group. Windows count from window:1. The player's thread.
#pragma once

#include "player/resources.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

inline player::ResourceId idOf(const ObjectKey& key) {
    return {key.scope, std::uint32_t(key.nameClass), key.name};
}
inline ObjectKey keyOf(player::ResourceId id) {
    return {id.scope, NameClass(id.kind), id.number};
}
player::ResourceKind kindOf(NameClass nameClass);

// A window's key has no scope, and the capture's surface as its name.
ObjectKey keyOfWindow(std::uint32_t surface);
// For one of the player's names in the share group in use.
ObjectKey keyOfOurs(Replayer& replayer, NameClass nameClass, GLuint ours);

std::string resourceId(const CaptureFile& file, const ObjectKey& key);
// Those that exist now, in all share groups.
std::vector<player::ResourceId> existingResources(Replayer& replayer, player::ResourceKind kind);

// For a while, uses that context.
class ScopedContext {
public:
    ScopedContext(Device& device, std::uint32_t context)
        : m_device(device), m_place(device.place()) {
        if (context != m_place.context)
            device.use({context});
    }
    ~ScopedContext() { m_device.use(m_place); }
    ScopedContext(const ScopedContext&) = delete;
    ScopedContext& operator=(const ScopedContext&) = delete;

private:
    Device& m_device;
    Place m_place;
};

// For a while, uses a context that has the object.
class ScopedOwner {
public:
    ScopedOwner(Replayer& replayer, const ObjectKey& key);
    ~ScopedOwner();
    ScopedOwner(const ScopedOwner&) = delete;
    ScopedOwner& operator=(const ScopedOwner&) = delete;

    // The player's name for it.
    GLuint name() const { return m_name; }

private:
    Device& m_device;
    Place m_place;
    GLuint m_name = 0;
};

// Waits until what shaders have stored can be read in any way. Not while a list is open.
void awaitStores(const Features& features);

// Ends a display list that is being compiled, which would take in our own calls.
void leaveList(Replayer& replayer);

} // namespace stillframe::gl
