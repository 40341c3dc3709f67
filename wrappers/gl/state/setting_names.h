// The state table's values as people read and type them. Any thread.
#pragma once

#include "wrappers/gl/state/state_table.h"

namespace stillframe::gl {

// One of the values that a setting holds, such as GL_BLEND_SRC_RGB, GL_LIGHT0.GL_DIFFUSE or
// GL_TEXTURE_2D[1]; a repeated row has its index in brackets.
struct NamedValue {
    std::string name;
    std::string text; // numbers and names, separated by ", "
    std::size_t first = 0;
    std::size_t count = 0;
};

std::vector<NamedValue> namedValues(const Setting& setting);

// Of an enum or a truth value, with or without its GL_, in any letter case.
std::optional<double> valueNamed(std::string_view text);

} // namespace stillframe::gl
