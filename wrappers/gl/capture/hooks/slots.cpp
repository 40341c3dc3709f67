#include "wrappers/gl/capture/hooks/slots.h"

#include "wrappers/gl/capture/hooks/entries.h"
#include "wrappers/gl/capture/tracking/context.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" char stillframeStubs[];

namespace stillframe::gl {
namespace {

#ifdef __x86_64__
constexpr std::size_t stubSize = 8;
#else
constexpr std::size_t stubSize = 16;
#endif

std::atomic<int> watchers;
std::atomic<Id> oneWatched = Id::Count;
std::array<std::atomic<bool>, commandCount> alwaysWatched;
std::array<std::atomic<void*>, commandCount> drivers;

void setSlot(Id id, void* target) {
    std::atomic_ref(stillframeSlots[std::size_t(id)]).store(target);
}

template <Id id, class Result, class... Parameters>
auto choose(bool direct) {
    return reinterpret_cast<Result(GLAPIENTRY*)(Parameters...)>(
        __builtin_expect(direct, 1) ? drivers[std::size_t(id)].load(std::memory_order_relaxed)
                                    : packerOf(id));
}

// A bind matters only if it is the first use of its name.
template <Id id, NameClass nameClass, std::size_t position, class... Parameters>
void GLAPIENTRY bindKnownName(Parameters... arguments) {
    Context* context = currentContext;
    const std::tuple all(arguments...);
    choose<id, void, Parameters...>(
        context != nullptr && context->names(nameClass).surelyContains(std::get<position>(all)) &&
        (std::get<0>(all) != GL_ELEMENT_ARRAY_BUFFER || context->holders.ignoresBoundArray()))(
        arguments...);
}

template <Id id>
void GLAPIENTRY bindVertexArray(GLuint array) {
    if (Context* context = currentContext)
        context->holders.arrayBound(array);
    choose<id, void, GLuint>(true)(array);
}

template <Id id, class... Parameters>
void GLAPIENTRY attachToBoundArray(Parameters... arguments) {
    const Context* context = currentContext;
    choose<id, void, Parameters...>(context == nullptr ||
                                    context->holders.ignoresBoundArray())(arguments...);
}

template <Id id, class... Parameters>
void GLAPIENTRY attachToArray(GLuint array, Parameters... arguments) {
    const Context* context = currentContext;
    choose<id, void, GLuint, Parameters...>(
        context == nullptr || context->holders.ignoresArray(array))(array, arguments...);
}

GLenum GLAPIENTRY getErrorUnlessOwed() {
    const Context* context = currentContext;
    return choose<Id::glGetError, GLenum>(context == nullptr ||
                                          context->pendingError == GL_NO_ERROR)();
}

// For the tracked commands that programs call too often for the long way.
void* quickHook(Id id) {
#define BIND(name, nameClass, position, ...)                                                       \
    case Id::name:                                                                                 \
        return reinterpret_cast<void*>(                                                            \
            &bindKnownName<Id::name, NameClass::nameClass, position, GLenum, __VA_ARGS__>)
#define HOOK(hook, name, ...)                                                                      \
    case Id::name:                                                                                 \
        return reinterpret_cast<void*>(&hook<Id::name __VA_OPT__(, ) __VA_ARGS__>)
    using Pointer = const void*;
    switch (id) {
        HOOK(bindVertexArray, glBindVertexArray);
        HOOK(bindVertexArray, glBindVertexArrayOES);
        HOOK(attachToBoundArray, glVertexPointer, GLint, GLenum, GLsizei, Pointer);
        HOOK(attachToBoundArray, glColorPointer, GLint, GLenum, GLsizei, Pointer);
        HOOK(attachToBoundArray, glTexCoordPointer, GLint, GLenum, GLsizei, Pointer);
        HOOK(attachToBoundArray, glNormalPointer, GLenum, GLsizei, Pointer);
        HOOK(attachToBoundArray, glVertexAttribPointer, GLuint, GLint, GLenum, GLboolean, GLsizei,
             Pointer);
        HOOK(attachToBoundArray, glVertexAttribPointerARB, GLuint, GLint, GLenum, GLboolean,
             GLsizei, Pointer);
        HOOK(attachToBoundArray, glVertexAttribIPointer, GLuint, GLint, GLenum, GLsizei, Pointer);
        HOOK(attachToBoundArray, glBindVertexBuffer, GLuint, GLuint, GLintptr, GLsizei);
        HOOK(attachToArray, glVertexArrayVertexBuffer, GLuint, GLuint, GLintptr, GLsizei);
        HOOK(attachToArray, glVertexArrayElementBuffer, GLuint);
        BIND(glBindTexture, Texture, 1, GLuint);
        BIND(glBindTextureEXT, Texture, 1, GLuint);
        BIND(glBindBuffer, Buffer, 1, GLuint);
        BIND(glBindBufferARB, Buffer, 1, GLuint);
        BIND(glBindBufferBase, Buffer, 2, GLuint, GLuint);
        BIND(glBindBufferRange, Buffer, 2, GLuint, GLuint, GLintptr, GLsizeiptr);
        BIND(glBindFramebuffer, Framebuffer, 1, GLuint);
        BIND(glBindProgramARB, AssemblyProgram, 1, GLuint);
    case Id::glGetError:
        return reinterpret_cast<void*>(&getErrorUnlessOwed);
    default:
        return nullptr;
    }
#undef HOOK
#undef BIND
}

bool isWatched(Id id) {
    return watchers > 0 || isSingledOut(id);
}

} // namespace

void* stubOf(Id id) {
    return stillframeStubs + stubSize * std::size_t(id);
}

bool isStub(const void* address) {
    return toWord(address) - toWord(stubOf(Id{})) < stubSize * entryCount;
}

void addWatcher() {
    ++watchers;
    for (std::size_t id = 0; id < entryCount; ++id)
        if (std::atomic_ref(stillframeSlots[id]).load() != packerOf(Id(id)))
            setSlot(Id(id), packerOf(Id(id)));
}

void removeWatcher() {
    --watchers;
}

void watchCommand(Id id) {
    oneWatched = id;
    if (id != Id::Count)
        setSlot(id, packerOf(id));
}

Id watchedCommand() {
    return oneWatched.load(std::memory_order_relaxed);
}

void watchFromNowOn(Id id) {
    alwaysWatched[std::size_t(id)] = true;
    setSlot(id, packerOf(id));
}

bool isSingledOut(Id id) {
    return id == watchedCommand() || alwaysWatched[std::size_t(id)];
}

void bypassIfUnwatched(Id id) {
    if (isWatched(id))
        return;
    const Command& command = describe(id);
    void* driver = nextEntry(id);
    // A command that is tracked only for a warning has now been noted.
    const bool followed = command.has(Trait::Attaches | Trait::SetsDoubles) ||
                          (command.has(Trait::Tracked) && command.action != Action::None);
    void* target = followed ? quickHook(id) : driver;
    // An overlay may call back into our stub, and only `intercept` can break that circle.
    if (target == nullptr || driver != systemEntry(id))
        return;
    drivers[std::size_t(id)] = driver;
    setSlot(id, target);
    if (isWatched(id))
        setSlot(id, packerOf(id));
}

} // namespace stillframe::gl
