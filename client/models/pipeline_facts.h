// What the views ask of a pipeline's stages and values. Any thread.
#pragma once

#include "client/connection/inspection_replies.h"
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

// One that faults the value; null if there is none.
const protocol::Finding* findingAbout(const std::vector<protocol::Finding>& findings, int draw,
                                      const protocol::Property& property);

// The experiment that sets it, but for its last arguments. Empty for what only describes.
QString setterOf(const protocol::Stage& stage, const protocol::Property& property);

// The values of one texture, target, block or vertex array.
struct Binding {
    protocol::StageId stage;
    protocol::Section section;
    std::string slot;
    std::vector<protocol::Property> values;

    std::string valueOf(std::string_view name) const; // empty if it has none
};

std::vector<Binding> bindingsOf(const protocol::Stage& stage);

// A block's members as a table, with a row for each element of an array. Empty if the buffer is
// bound to no block.
connection::Rows declaredRows(const protocol::TitledPipeline& pipeline, const std::string& buffer);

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
