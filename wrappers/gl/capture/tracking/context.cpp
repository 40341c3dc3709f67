#include "wrappers/gl/capture/tracking/context.h"

#include <algorithm>
#include <utility>

namespace stillframe::gl {
namespace {

struct Registry {
    std::mutex mutex;
    std::map<std::pair<NativeContext::System, Word>, std::shared_ptr<Context>> byHandle;
    // A destroyed context lives on for as long as it is current.
    std::set<std::shared_ptr<Context>> current;
};

Registry& registry() {
    static auto& instance = *new Registry;
    return instance;
}

std::shared_ptr<Context> add(NativeContext native, std::shared_ptr<ShareGroup> group) {
    if (!group) {
        group = std::make_shared<ShareGroup>();
        group->id = newTrackingId();
    } else {
        group->hadSeveralContexts = true;
    }
    auto context = std::make_shared<Context>();
    context->id = newTrackingId();
    context->native = std::move(native);
    context->group = std::move(group);
    return registry().byHandle[{context->native.system, context->native.handle}] = context;
}

std::shared_ptr<Context> find(NativeContext::System system, Word handle) {
    const auto found = registry().byHandle.find({system, handle});
    return found == registry().byHandle.end() ? nullptr : found->second;
}

// They would keep the objects of its group alive. Those of another display, which may be closed,
// are left to the driver.
std::vector<KeptHelper> helpersEndingWith(NativeContext::System system, Word handle) {
    const std::lock_guard lock(registry().mutex);
    const std::shared_ptr<Context> context = find(system, handle);
    if (!context || std::ranges::any_of(registry().byHandle, [&](const auto& other) {
            return other.second != context && other.second->group == context->group;
        }))
        return {};
    const std::lock_guard helpersLock(context->group->helpersMutex);
    std::vector<KeptHelper> helpers = std::exchange(context->group->keptHelpers, {});
    std::erase_if(helpers,
                  [&](const KeptHelper& one) { return one.display != context->native.display; });
    return helpers;
}

bool isEmpty(ShareGroup& group) {
    const std::lock_guard lock(group.mutex);
    return group.lists.empty() &&
           std::ranges::all_of(group.names, [](const NameSet& set) { return set.list().empty(); });
}

} // namespace

const Features& Context::features() {
    if (!knownFeatures)
        knownFeatures = queryFeatures();
    return *knownFeatures;
}

const std::vector<VertexArray>& Context::arrays() {
    if (!enabledArrays)
        enabledArrays = readVertexArrays(features(), Arrays::Enabled);
    return *enabledArrays;
}

GLenum Context::collectError() {
    const GLenum error = glGetError();
    if (pendingError == GL_NO_ERROR)
        pendingError = error;
    return error;
}

std::uint32_t newTrackingId() {
    static std::atomic<std::uint32_t> last;
    return ++last;
}

void contextCreated(NativeContext native, Word sharedWith) {
    const std::lock_guard lock(registry().mutex);
    const auto other = find(native.system, sharedWith);
    add(std::move(native), other ? other->group : nullptr);
}

std::shared_ptr<Context> findContext(NativeContext::System system, Word handle) {
    const std::lock_guard lock(registry().mutex);
    return find(system, handle);
}

void contextsShare(NativeContext::System system, Word first, Word second) {
    const std::lock_guard lock(registry().mutex);
    const auto one = find(system, first);
    const auto other = find(system, second);
    if (!one || !other || one->group == other->group)
        return;
    const auto [kept, left] = isEmpty(*one->group) && !isEmpty(*other->group)
                                  ? std::pair(other->group, one->group)
                                  : std::pair(one->group, other->group);
    kept->hadSeveralContexts = true;
    kept->absorbed.push_back(left);
    for (const auto& [key, context] : registry().byHandle)
        if (context->group == left)
            context->group = kept;
}

void contextMadeCurrent(const NativeContext& native) {
    // Releasing one window system's context leaves the other's current.
    if (native.handle == 0 && currentContext != nullptr &&
        currentContext->native.system != native.system)
        return;
    const std::lock_guard lock(registry().mutex);
    const auto before = currentContext != nullptr ? currentContext->shared_from_this() : nullptr;
    registry().current.erase(before);
    if (before)
        before->isCurrent = false;
    currentContext = nullptr;
    if (native.handle == 0)
        return;
    auto context = find(native.system, native.handle);
    if (context)
        context->destroyedWhileCurrent = false;
    else
        context = before && before->native.handle == native.handle ? before : add(native, nullptr);
    context->native.display = native.display;
    context->native.drawSurface = native.drawSurface;
    context->native.readSurface = native.readSurface;
    context->isCurrent = true;
    registry().current.insert(context);
    currentContext = context.get();
}

void contextDestroyed(NativeContext::System system, Word display, Word handle) {
    const std::vector<KeptHelper> helpers = helpersEndingWith(system, handle);
    for (const KeptHelper& helper : helpers)
        helper.destroy();
    const std::lock_guard lock(registry().mutex);
    std::erase_if(registry().byHandle, [&](const auto& entry) {
        const NativeContext& native = entry.second->native;
        const bool meant = native.system == system &&
                           (handle != 0 ? native.handle == handle : native.display == display);
        if (meant)
            entry.second->destroyedWhileCurrent = true;
        return meant;
    });
}

void surfaceDestroyed(Word surface) {
    const std::lock_guard lock(registry().mutex);
    for (const auto& context : registry().current)
        if (context->native.drawSurface == surface || context->native.readSurface == surface)
            context->destroyedWhileCurrent = true;
}

HiddenCalls::HiddenCalls(Context& context) {
    context.collectError();
    // An open list would take our glDisable for one of its own calls.
    if (context.features().since(43, 32, "GL_KHR_debug") && !context.openList)
        m_debugOutput.emplace(GL_DEBUG_OUTPUT, false);
}

HiddenCalls::~HiddenCalls() {
    clearErrors();
}

} // namespace stillframe::gl
