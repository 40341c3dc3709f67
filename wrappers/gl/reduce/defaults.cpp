#include "wrappers/gl/reduce/defaults.h"

#include "wrappers/gl/replay/device.h"
#include "wrappers/gl/state/context_state.h"
#include "wrappers/gl/state/state_table.h"

namespace stillframe::gl {
namespace {

// All samplers start alike.
std::uint64_t hashOfSetting(std::uint32_t context, Call call) {
    const auto parameters = call.command().parameters();
    const bool ofSampler = !parameters.empty() && parameters[0].nameClass == NameClass::Sampler;
    return base::hashOf(call.bytes().subspan(sizeof(CallHeader) + (ofSampler ? sizeof(Word) : 0)),
                        std::uint64_t(context) * commandCount + std::uint64_t(call.id()));
}

void writeNewObjects(CallBuffer& out, const Features& features) {
    for (const BindingPoint& point : textureTargets()) {
        clearErrors();
        glBindTexture(point.target, 0);
        if (!raisedError())
            writeObjectSettings(out, features, textureTable(), point.target);
    }
    if (features.since(33, 30, "GL_ARB_sampler_objects"))
        writeObjectSettings(out, features, samplerTable(), query<GLuint>(glGenSamplers, 1));
}

} // namespace

Defaults::Defaults(const CaptureFile& file) {
    Warnings unheard;
    std::optional<Device> device;
    try {
        device.emplace(file, unheard);
    } catch (const std::runtime_error&) {
        return;
    }
    for (const ContextLayout& context : file.layout().contexts) {
        device->use({context.id});
        CallBuffer fresh;
        writeContextState(fresh, device->features(), Detail::Complete);
        writeNewObjects(fresh, device->features());
        for (const Call call : fresh.calls())
            if (!startsFromSurface(call))
                m_calls.insert(hashOfSetting(context.id, call));
    }
}

bool Defaults::sets(std::uint32_t context, Call call) const {
    return m_calls.contains(hashOfSetting(context, call));
}

bool startsFromSurface(Call call) {
    return call.id() == Id::glViewport || call.id() == Id::glScissor ||
           call.command().action == Action::ChooseBuffers;
}

} // namespace stillframe::gl
