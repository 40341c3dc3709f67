// What the views ask of a pipeline's stages and values. Any thread.
#pragma once

#include "client/connection/replies.h"
#include "protocol/forms/pipeline_forms.h"

#include <algorithm>

namespace stillframe::client::models {

// A binding's own facts, such as its size, are named in lower case.
inline bool namesState(const protocol::Property& property) {
    return toQt(property.name).isUpper();
}

// A state that nobody has touched, of the context or of what is bound.
inline bool isAtDefault(const protocol::Property& property) {
    return !property.defaultValue && property.section != protocol::Section::Constants &&
           (property.section == protocol::Section::State || namesState(property));
}

// Not the defaults that merely come with a new binding.
inline bool isChanged(const protocol::Property& property) {
    return property.previousValue && !(property.previousValue->empty() && isAtDefault(property));
}

inline bool isReplaced(const protocol::Stage& stage) {
    return std::ranges::any_of(stage.shaders, &protocol::Shader::replaced);
}

// Several may be linked into one stage.
inline QStringList sourcesOf(const protocol::Stage& stage) {
    QStringList sources;
    for (const protocol::Shader& shader : stage.shaders) {
        if (!shader.source.empty())
            sources << toQt(shader.source);
    }
    return sources;
}

} // namespace stillframe::client::models
