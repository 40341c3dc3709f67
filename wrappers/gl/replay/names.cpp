#include "wrappers/gl/replay/names.h"

namespace stillframe::gl {
namespace {

// No driver has given this one out, so a call that uses it fails as the program's did.
constexpr GLuint noProgram = 0x7FFFFFF0;

struct Lifetime {
    Id generate;
    Id destroy;
};

const std::map<NameClass, Lifetime> lifetimes{
    {NameClass::Buffer, {Id::glGenBuffers, Id::glDeleteBuffers}},
    {NameClass::Texture, {Id::glGenTextures, Id::glDeleteTextures}},
    {NameClass::Renderbuffer, {Id::glGenRenderbuffers, Id::glDeleteRenderbuffers}},
    {NameClass::Sampler, {Id::glGenSamplers, Id::glDeleteSamplers}},
    {NameClass::AssemblyProgram, {Id::glGenProgramsARB, Id::glDeleteProgramsARB}},
    {NameClass::Framebuffer, {Id::glGenFramebuffers, Id::glDeleteFramebuffers}},
    {NameClass::VertexArray, {Id::glGenVertexArrays, Id::glDeleteVertexArrays}},
    {NameClass::TransformFeedback, {Id::glGenTransformFeedbacks, Id::glDeleteTransformFeedbacks}},
    {NameClass::Pipeline, {Id::glGenProgramPipelines, Id::glDeleteProgramPipelines}},
};

void callWithName(Id id, GLuint& name) {
    const std::array words{Word{1}, toWord(&name)};
    callDriver(id, words.data());
}

} // namespace

std::optional<Id> generatorOf(NameClass nameClass) {
    const auto found = lifetimes.find(nameClass);
    return found != lifetimes.end() ? std::optional(found->second.generate) : std::nullopt;
}

ObjectKey Names::keyOf(NameClass nameClass, GLuint name) const {
    const bool shared = isShared(nameClass) && (nameClass != NameClass::Texture || name != 0);
    return {shared ? m_device.group() : m_device.place().context, nameClass, name};
}

ObjectKey Names::bufferOf(Arguments call) {
    return keyOf(NameClass::Buffer,
                 call.command().find(NameClass::Buffer)
                     ? call.get(NameClass::Buffer)
                     : programs(NameClass::Buffer, boundBuffer(call.get(Role::Target))));
}

Names::Table& Names::table(NameClass nameClass) {
    return m_scopes[keyOf(nameClass, 1).scope].at(std::size_t(nameClass));
}

GLuint Names::find(NameClass nameClass, GLuint name) {
    // Lists keep their names, since glCallLists computes them.
    if (name == 0 || nameClass == NameClass::List)
        return name;
    const auto& known = table(nameClass).ours;
    const auto found = known.find(name);
    return found == known.end() ? 0 : found->second;
}

GLuint Names::ours(NameClass nameClass, GLuint name) {
    GLuint found = find(nameClass, name);
    if (found != 0 || name == 0)
        return found;
    if (!lifetimes.contains(nameClass))
        return noProgram;
    callWithName(lifetimes.at(nameClass).generate, found);
    assign(nameClass, name, found);
    return found;
}

GLuint Names::programs(NameClass nameClass, GLuint ours) {
    const auto& known = table(nameClass).programs;
    const auto found = known.find(ours);
    return found == known.end() ? 0 : found->second;
}

std::vector<GLuint> Names::allOfPrograms(NameClass nameClass) {
    std::vector<GLuint> all;
    for (const auto& [name, ours] : table(nameClass).ours)
        all.push_back(name);
    std::ranges::sort(all);
    return all;
}

void Names::forget(Table& from, GLuint name) {
    if (const auto entry = from.ours.extract(name))
        from.programs.erase(entry.mapped());
    from.dying.erase(name);
    from.storages.erase(name);
}

void Names::noteView(GLuint view, GLuint original) {
    auto& storages = table(NameClass::Texture).storages;
    const std::uint64_t storage = storages.try_emplace(original, ++m_storageCount).first->second;
    storages[view] = storage;
}

bool Names::shareStorage(GLuint texture, GLuint other) {
    const auto& storages = table(NameClass::Texture).storages;
    return texture == other || (storages.contains(texture) && storages.contains(other) &&
                                storages.at(texture) == storages.at(other));
}

void Names::assign(NameClass nameClass, GLuint name, GLuint ours) {
    if (name == 0 || ours == 0 || nameClass == NameClass::List)
        return;
    Table& into = table(nameClass);
    forget(into, name);
    forget(into, programs(nameClass, ours));
    into.ours[name] = ours;
    into.programs[ours] = name;
}

void Names::noteDeleted(NameClass nameClass, GLuint name) {
    if (nameClass == NameClass::Program)
        table(nameClass).dying.insert(name);
    else
        forget(table(nameClass), name);
}

void Names::destroy(NameClass nameClass, GLuint name) {
    GLuint object = find(nameClass, name);
    if (object == 0)
        return;
    if (nameClass == NameClass::List)
        return glDeleteLists(name, 1);
    if (nameClass != NameClass::Program)
        callWithName(lifetimes.at(nameClass).destroy, object);
    else if (!table(nameClass).dying.contains(name))
        (glIsShader(object) ? glDeleteShader : glDeleteProgram)(object);
    forget(table(nameClass), name);
}

} // namespace stillframe::gl
