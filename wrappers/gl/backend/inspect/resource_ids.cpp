#include "wrappers/gl/backend/inspect/resource_ids.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

std::vector<std::uint32_t> shareGroups(const CaptureFile& file) {
    std::vector<std::uint32_t> groups;
    for (const ContextLayout& context : file.layout().contexts)
        if (std::ranges::count(groups, context.shareGroup) == 0)
            groups.push_back(context.shareGroup);
    return groups;
}

// A name that was only generated has no object yet.
bool exists(NameClass nameClass, GLuint ours) {
    switch (nameClass) {
    case NameClass::Texture:
        return glIsTexture(ours);
    case NameClass::Buffer:
        return glIsBuffer(ours);
    case NameClass::Renderbuffer:
        return glIsRenderbuffer(ours);
    case NameClass::Program:
        return glIsProgram(ours);
    default:
        return glIsProgramARB(ours);
    }
}

// Old programs may put an image in the texture that has no name.
bool hasDefaultTexture() {
    const GLuint bound = boundTexture(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, 0);
    const GLint width = query(glGetTexLevelParameteriv, GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH);
    glBindTexture(GL_TEXTURE_2D, bound);
    return width != 0;
}

void addExisting(std::vector<player::ResourceId>& all, Replayer& replayer, NameClass nameClass) {
    for (const std::uint32_t group : shareGroups(replayer.file())) {
        const ScopedOwner owner(replayer, {group, nameClass, 0});
        if (nameClass == NameClass::Texture && hasDefaultTexture())
            all.push_back(idOf({group, nameClass, 0}));
        for (const GLuint name : replayer.names().allOfPrograms(nameClass))
            if (exists(nameClass, replayer.names().find(nameClass, name)))
                all.push_back(idOf({group, nameClass, name}));
    }
}

} // namespace

ObjectKey keyOfWindow(std::uint32_t surface) {
    return {0, NameClass::Surface, surface};
}

ObjectKey keyOfOurs(Replayer& replayer, NameClass nameClass, GLuint ours) {
    return {replayer.device().group(), nameClass, replayer.names().programs(nameClass, ours)};
}

std::string resourceId(const CaptureFile& file, const ObjectKey& key) {
    if (key.nameClass == NameClass::Surface) {
        const auto& surfaces = file.layout().surfaces;
        const auto found = std::ranges::find(surfaces, key.name, &SurfaceLayout::id);
        return fmt::format("window:{}", found - surfaces.begin() + 1);
    }
    const std::vector<std::uint32_t> groups = shareGroups(file);
    const auto group = std::ranges::find(groups, key.scope) - groups.begin() + 1;
    return fmt::format(
        "{}:{}{}", key.nameClass == NameClass::AssemblyProgram ? "assembly" : nameOf(key.nameClass),
        key.name, group == 1 ? "" : fmt::format("@{}", group));
}

player::ResourceKind kindOf(NameClass nameClass) {
    if (nameClass == NameClass::Program || nameClass == NameClass::AssemblyProgram)
        return player::ResourceKind::Program;
    return nameClass == NameClass::Buffer ? player::ResourceKind::Buffer
                                          : player::ResourceKind::Image;
}

std::vector<player::ResourceId> existingResources(Replayer& replayer, player::ResourceKind kind) {
    std::vector<player::ResourceId> all;
    if (kind == player::ResourceKind::Image)
        for (const SurfaceLayout& surface : replayer.file().layout().surfaces)
            all.push_back(idOf(keyOfWindow(surface.id)));
    for (const NameClass nameClass :
         {NameClass::Texture, NameClass::Renderbuffer, NameClass::Buffer, NameClass::Program,
          NameClass::AssemblyProgram})
        if (kindOf(nameClass) == kind)
            addExisting(all, replayer, nameClass);
    return all;
}

void awaitStores(const Features& features) {
    if (features.since(42, 31))
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glFinish();
}

ScopedOwner::ScopedOwner(Replayer& replayer, const ObjectKey& key)
    : m_device(replayer.device()), m_place(m_device.place()) {
    if (key.nameClass == NameClass::Surface)
        return;
    const auto& contexts = replayer.file().layout().contexts;
    if (key.scope != m_device.group())
        m_device.use({std::ranges::find(contexts, key.scope, &ContextLayout::shareGroup)->id});
    leaveList(replayer);
    awaitStores(m_device.features());
    m_name = replayer.names().find(key.nameClass, key.name);
}

ScopedOwner::~ScopedOwner() {
    m_device.use(m_place);
}

void leaveList(Replayer& replayer) {
    if (!replayer.inList())
        return;
    glEndList();
    replayer.invalidate();
}

} // namespace stillframe::gl
