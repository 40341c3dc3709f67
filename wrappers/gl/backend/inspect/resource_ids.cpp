#include "wrappers/gl/backend/inspect/resource_ids.h"

#include "player/player_loop.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

constexpr std::size_t listedIds = 12;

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

std::string rangeText(const CaptureFile& file, const std::vector<ObjectKey>& keys) {
    if (keys.size() > listedIds)
        return fmt::format("{} from {} to {}", keys.size(), resourceId(file, keys.front()),
                           resourceId(file, keys.back()));
    std::string text;
    for (const ObjectKey& key : keys)
        text += (text.empty() ? "" : ", ") + resourceId(file, key);
    return text;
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

std::vector<ObjectKey> existingResources(Replayer& replayer, NameClass nameClass) {
    std::vector<ObjectKey> keys;
    if (nameClass == NameClass::Surface) {
        for (const SurfaceLayout& surface : replayer.file().layout().surfaces)
            keys.push_back(keyOfWindow(surface.id));
        return keys;
    }
    for (const std::uint32_t group : shareGroups(replayer.file())) {
        const ScopedOwner owner(replayer, {group, nameClass, 0});
        if (nameClass == NameClass::Texture && hasDefaultTexture())
            keys.push_back({group, nameClass, 0});
        for (const GLuint name : replayer.names().allOfPrograms(nameClass))
            if (exists(nameClass, replayer.names().find(nameClass, name)))
                keys.push_back({group, nameClass, name});
    }
    return keys;
}

ObjectKey findResource(Replayer& replayer, const std::string& id,
                       std::initializer_list<NameClass> classes) {
    std::string choices;
    for (const NameClass nameClass : classes) {
        const std::vector<ObjectKey> keys = existingResources(replayer, nameClass);
        for (const ObjectKey& key : keys)
            if (strcasecmp(resourceId(replayer.file(), key).c_str(), id.c_str()) == 0)
                return key;
        if (!keys.empty())
            choices += (choices.empty() ? "" : "; ") + rangeText(replayer.file(), keys);
    }
    if (replayer.makeAllObjects())
        return findResource(replayer, id, classes);
    throw player::BadRequest(fmt::format(
        "there is no {} '{}' at that draw. There are: {}. FD/Resources.xml describes them.",
        classes.size() == 1 ? nameOf(*classes.begin()) : "image", id,
        choices.empty() ? "none" : choices));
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
