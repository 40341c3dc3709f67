#include "wrappers/gl/capture/tracking/draws.h"

#include "wrappers/gl/capture/tracking/lists.h"

namespace stillframe::gl {

namespace {

// Asking between glBegin and glEnd raises an error, which a program that listens would hear of.
bool beginIsSure(Context& context, GLenum mode) {
    if (context.openList || !context.features().since(43, never, "GL_KHR_debug") ||
        !glIsEnabled(GL_DEBUG_OUTPUT))
        return false;
    const HiddenCalls hidden(context);
    glBegin(mode);
    glEnd();
    return !raisedError();
}

} // namespace

DrawStep stepOf(Context& context, Arguments call) {
    const Command& command = call.command();
    if (context.openList && !context.openList->executes() && isCompiled(command))
        return {0, context.inPrimitive};
    // A glBegin may have failed. If it did not, asking raises only the error of this very call.
    if (context.inPrimitive && !context.primitiveIsSure && !command.has(Trait::InPrimitive) &&
        command.action != Action::CallList && glGetString(GL_VERSION) != nullptr) {
        context.inPrimitive = false;
        context.collectError();
    }
    ListEffect effect{command.has(Trait::Draw)};
    if (command.action == Action::CallList)
        effect = effectOfCalling(context, call);
    else if (command.action == Action::Begin &&
             (context.inPrimitive || context.features().legacy()))
        effect.leavesPrimitiveOpen = true;
    else if (command.action == Action::End)
        effect.leavesPrimitiveOpen = false;

    if (!context.inPrimitive)
        context.primitiveIsSure = command.action == Action::Begin && effect.leavesPrimitiveOpen &&
                                  beginIsSure(context, call.at(0));
    const bool open = effect.leavesPrimitiveOpen.value_or(context.inPrimitive);
    const bool draws = context.inPrimitive || open || effect.draws;
    return {std::uint8_t((draws && !context.inPrimitive ? CallFlag::DrawBegin : 0) |
                         (draws && !open ? CallFlag::DrawEnd : 0)),
            open};
}

} // namespace stillframe::gl
