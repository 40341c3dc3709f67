// The player's object for each name that the program used. The player's thread; the context in use
// must be one that has the object.
#pragma once

#include "wrappers/gl/calls/call_names.h"
#include "wrappers/gl/replay/device.h"

#include <unordered_map>

namespace stillframe::gl {

struct ObjectKey {
    std::uint32_t scope = 0; // a share group, or a context
    NameClass nameClass = NameClass::None;
    GLuint name = 0; // the program's
    auto operator<=>(const ObjectKey&) const = default;
};

// The glGen function of that class. Programs and lists have none.
std::optional<Id> generatorOf(NameClass nameClass);

class Names {
public:
    explicit Names(const Device& device) : m_device(device) {}

    ObjectKey keyOf(NameClass nameClass, GLuint name) const;
    // The one that a call names, or else that is bound to its target.
    ObjectKey bufferOf(Arguments call);

    // A name that the frame uses with no object is generated now, as a name that GL left unused.
    GLuint ours(NameClass nameClass, GLuint name);
    // 0 if there is none.
    GLuint find(NameClass nameClass, GLuint name);
    GLuint programs(NameClass nameClass, GLuint ours);
    std::vector<GLuint> allOfPrograms(NameClass nameClass);

    void assign(NameClass nameClass, GLuint name, GLuint ours);
    // After the frame's own call has deleted it.
    void noteDeleted(NameClass nameClass, GLuint name);
    void destroy(NameClass nameClass, GLuint name);

    // Of textures, by the program's names.
    void noteView(GLuint view, GLuint original);
    // Whether they are the same, or one shows the other, or both show a third.
    bool shareStorage(GLuint texture, GLuint other);

private:
    struct Table {
        std::unordered_map<GLuint, GLuint> ours;
        std::unordered_map<GLuint, GLuint> programs;
        std::set<GLuint> dying; // deleted but in use, so the driver may free them at any time
        std::unordered_map<GLuint, std::uint64_t> storages; // of views and their originals
    };

    Table& table(NameClass nameClass);
    void forget(Table& from, GLuint name);

    const Device& m_device;
    std::unordered_map<std::uint32_t, std::array<Table, nameClassCount>> m_scopes;
    std::uint64_t m_storageCount = 0;
};

} // namespace stillframe::gl
