// The handles of ARB_bindless_texture, as the calls that made them.
#include "wrappers/gl/capture/snapshot/snapshot.h"

namespace stillframe::gl {
namespace {

struct Functions {
    Id isResident;
    Id makeResident;
    Id makeNonResident;
};

Functions functionsFor(bool image, bool arb) {
    constexpr Functions all[2][2] = {
        {{Id::glIsTextureHandleResidentNV, Id::glMakeTextureHandleResidentNV,
          Id::glMakeTextureHandleNonResidentNV},
         {Id::glIsTextureHandleResidentARB, Id::glMakeTextureHandleResidentARB,
          Id::glMakeTextureHandleNonResidentARB}},
        {{Id::glIsImageHandleResidentNV, Id::glMakeImageHandleResidentNV,
          Id::glMakeImageHandleNonResidentNV},
         {Id::glIsImageHandleResidentARB, Id::glMakeImageHandleResidentARB,
          Id::glMakeImageHandleNonResidentARB}}};
    return all[image][arb];
}

} // namespace

void writeHandles(CallBuffer& out, Context& context, bool withUniforms) {
    const std::lock_guard lock(context.group->mutex);
    const bool arb = context.features().has("GL_ARB_bindless_texture");
    for (const auto& [handle, maker] : context.group->handles) {
        const bool image = Call(maker.data()).command().has(Trait::WritesTexture);
        const Functions functions = functionsFor(image, arb);
        clearErrors();
        const bool resident = GLboolean(callDriver(functions.isResident, &handle)) != GL_FALSE;
        if (raisedError())
            continue; // its texture or sampler is gone
        out.append(maker);
        // An earlier replay may have left it resident.
        if (!resident)
            out.add(functions.makeNonResident, handle);
        else if (image)
            out.add(functions.makeResident, handle, GL_READ_WRITE);
        else
            out.add(functions.makeResident, handle);
    }
    for (const auto& [program, recipe] : context.group->programs)
        for (const auto& [location, handle] : recipe.handles)
            if (withUniforms && glIsProgram(program))
                out.add(arb ? Id::glProgramUniformHandleui64ARB : Id::glProgramUniformHandleui64NV,
                        program, location, handle);
}

} // namespace stillframe::gl
