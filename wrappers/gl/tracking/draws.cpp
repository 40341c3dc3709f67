#include "wrappers/gl/tracking/draws.h"

#include "wrappers/gl/tracking/lists.h"

namespace stillframe::gl {

DrawStep stepOf(Context& context, Arguments call) {
    const Command& command = call.command();
    if (context.openList && !context.openList->executes() && isCompiled(command))
        return {0, context.inPrimitive};
    // A glBegin may have failed. If it did not, asking raises only the error of this very call.
    if (context.inPrimitive && !command.has(Trait::InPrimitive) &&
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

    const bool open = effect.leavesPrimitiveOpen.value_or(context.inPrimitive);
    const bool draws = context.inPrimitive || open || effect.draws;
    return {std::uint8_t((draws && !context.inPrimitive ? CallFlag::DrawBegin : 0) |
                         (draws && !open ? CallFlag::DrawEnd : 0)),
            open};
}

} // namespace stillframe::gl
