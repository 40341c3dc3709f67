#include "wrappers/gl/state/setting_names.h"

#include "wrappers/gl/calls/call_text.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

// Of values that have several names, or none in the registry's groups.
std::string fieldName(GLenum field) {
    switch (field) {
    case GL_BLEND_EQUATION_RGB:
        return "GL_BLEND_EQUATION_RGB";
    case GL_PROGRAM_POINT_SIZE:
        return "GL_PROGRAM_POINT_SIZE";
    case GL_TEXTURE_ENV_MODE:
        return "GL_TEXTURE_ENV_MODE";
    default:
        return enumName(field);
    }
}

std::string itemText(const StateRow& row, GLenum field, std::size_t at, std::size_t all,
                     double value) {
    const auto parameters = describe(row.setter).parameters();
    if (row.isSwitch())
        return value != 0 ? "GL_TRUE" : "GL_FALSE";
    if (parameters.back().data != Data::Value || parameters.back().role == Role::Setting)
        return settingText(field, value);
    const Parameter& parameter = parameters[parameters.size() - all + at];
    if (parameter.scalar == Scalar::U32 && findEnumName(field).ends_with("MASK"))
        return fmt::format("{:#x}", std::uint32_t(numberToWord(Scalar::U32, value)));
    return valueText(parameter, numberToWord(parameter.scalar, value));
}

} // namespace

std::vector<NamedValue> namedValues(const Setting& setting) {
    const StateRow& row = *setting.row;
    const bool keyed = row.keys.size() == 2 && row.keys[0] != 0 && row.keys[0] != GL_TEXTURE_ENV &&
                       row.keys[0] != GL_TEXTURE_FILTER_CONTROL && row.keys[0] != GL_POINT_SPRITE;
    const std::size_t each = setting.values.size() / row.fields.size();
    std::vector<NamedValue> named;
    for (const GLenum field : row.fields) {
        NamedValue& one =
            named.emplace_back(NamedValue{fieldName(field), "", named.size() * each, each});
        if (row.setter == Id::glClipPlane)
            one.name = fmt::format("GL_CLIP_PLANE{}.EQUATION", field - GL_CLIP_PLANE0);
        if (keyed)
            one.name = enumName(row.keys[0]) + '.' + one.name;
        if (row.repeat != Repeat::Once)
            one.name += fmt::format("[{}]", setting.index);
        for (std::size_t at = one.first; at < one.first + each; ++at)
            one.text += (at == one.first ? "" : ", ") +
                        itemText(row, field, at, setting.values.size(), setting.values[at]);
    }
    return named;
}

std::optional<double> valueNamed(std::string_view text) {
    for (const std::string& name : {std::string(text), "GL_" + std::string(text)}) {
        for (const auto& [known, value] : {std::pair{"GL_FALSE", 0},
                                           {"GL_TRUE", 1},
                                           {"GL_ZERO", 0},
                                           {"GL_ONE", 1},
                                           {"GL_NONE", 0}})
            if (strcasecmp(name.c_str(), known) == 0)
                return value;
        if (const auto value = findEnumValue(name))
            return *value;
    }
    return std::nullopt;
}

} // namespace stillframe::gl
