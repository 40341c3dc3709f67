// Changes one value of the state table, in the context or in a bound texture or sampler.
#include "player/player_loop.h"
#include "wrappers/gl/calls/call_text.h"
#include "wrappers/gl/replay/experiments.h"
#include "wrappers/gl/state/setting_names.h"

#include <algorithm>
#include <cmath>
#include <regex>

namespace stillframe::gl {
namespace {

bool isNamed(const NamedValue& value, const std::string& wanted) {
    return strcasecmp(value.name.c_str(), wanted.c_str()) == 0 ||
           strcasecmp(value.name.c_str(), ("GL_" + wanted).c_str()) == 0;
}

player::ValueType typeOf(const Setting& setting, const NamedValue& value) {
    const StateRow& row = *setting.row;
    if (row.isSwitch())
        return valueTypeOf(Scalar::Bool, value.count);
    const auto parameters = describe(row.setter).parameters();
    const Parameter& parameter =
        parameters.back().data != Data::Value
            ? parameters.back()
            : parameters[parameters.size() - setting.values.size() + value.first];
    const GLenum field = row.fields[value.first / value.count];
    if (parameter.scalar == Scalar::Enum || holdsEnum(field))
        return valueTypeOf(Scalar::Enum, value.count);
    player::ValueType type = valueTypeOf(parameter.scalar, value.count);
    type.isMask = parameter.scalar == Scalar::Mask || findEnumName(field).ends_with("MASK");
    return type;
}

// The settings that hold the name: as they are, and as they should be.
struct Change {
    std::vector<Setting> before;
    std::vector<Setting> after;
};

Change findChange(const std::vector<Setting>& settings, const protocol::Experiment& experiment,
                  const std::string& name) {
    Change change;
    for (const Setting& setting : settings) {
        for (const NamedValue& value : namedValues(setting)) {
            if (!isNamed(value, name))
                continue;
            change.before.push_back(setting);
            std::ranges::copy(readValues(experiment, typeOf(setting, value), valueNamed),
                              &change.after.emplace_back(setting).values[value.first]);
        }
    }
    return change;
}

void applyToContext(const Features& features, const std::vector<Setting>& settings) {
    if (!features.fixedFunction())
        return applySettings(settings);
    // Lights and planes are given as they read back: in eye space.
    const GLint mode = getInteger(GL_MATRIX_MODE);
    glMatrixMode(GL_MODELVIEW);
    glPushMatrix();
    glLoadIdentity();
    applySettings(settings);
    glPopMatrix();
    glMatrixMode(mode);
}

// A name such as GL_TEXTURE_MIN_FILTER[2] means what is bound to unit 2.
bool changeSampling(const Features& features, const protocol::Experiment& experiment, Undo& undo) {
    static const std::regex form(R"((\w+)(?:\[(\d{1,3})\])?)");
    std::smatch match;
    if (!std::regex_match(experiment.name, match, form))
        return false;
    const GLenum unit = GL_TEXTURE0 + (match[2].matched ? std::stoi(match[2]) : 0);
    const auto onUnit = [unit](const std::function<void()>& work) {
        const GLint active = getInteger(GL_ACTIVE_TEXTURE);
        const ScopeExit reactivate([&] { glActiveTexture(active); });
        glActiveTexture(unit);
        if (getInteger(GL_ACTIVE_TEXTURE) == GLint(unit))
            work();
    };
    Change change;
    onUnit([&] {
        std::vector<Setting> settings;
        if (const GLuint sampler = getInteger(GL_SAMPLER_BINDING))
            settings = readObjectSettings(features, samplerTable(), sampler);
        for (const BindingPoint& point : textureTargets())
            if (getInteger(point.binding) != 0 || point.target == GL_TEXTURE_2D)
                std::ranges::copy(readObjectSettings(features, textureTable(), point.target),
                                  std::back_inserter(settings));
        change = findChange(settings, experiment, match[1]);
        clearErrors();
        applySettings(change.after);
    });
    undo.add([=] { onUnit([&] { applySettings(change.before); }); });
    return !change.after.empty();
}

} // namespace

void checkStateKept(const Features& features, const protocol::Experiment& experiment) {
    constexpr double tolerance = 1.0 / 255; // a driver may keep a colour in bytes
    for (const Setting& setting : readContextSettings(features)) {
        for (const NamedValue& value : namedValues(setting)) {
            if (!isNamed(value, experiment.name))
                continue;
            const player::ValueType type = typeOf(setting, value);
            const auto kept = [&](TypedNumber given, double held) {
                return type.isMask ||
                       !(std::abs(given - held) > tolerance * std::max(std::abs(held), 1.0));
            };
            if (!std::ranges::equal(readValues(experiment, type, valueNamed),
                                    std::span(setting.values).subspan(value.first, value.count),
                                    kept))
                throw player::BadRequest("the driver turns '" + experiment.value + "' into " +
                                         value.text + " for " + experiment.name +
                                         ". Give a value in its range.");
        }
    }
}

bool changeState(const Features& features, const protocol::Experiment& experiment, Undo& undo) {
    const std::vector<Setting> settings = readContextSettings(features);
    Change change = findChange(settings, experiment, experiment.name);
    if (change.after.empty())
        change = findChange(settings, experiment, experiment.name + "[0]");
    if (change.after.empty())
        return changeStride(features, experiment, undo) ||
               changeSampling(features, experiment, undo);
    // A setter may reset what a later row holds, as glViewport does for every viewport.
    const StateGroup group = change.before[0].row->group;
    std::vector<Setting> before = settings;
    std::erase_if(before, [&](const Setting& setting) { return setting.row->group != group; });
    undo.add([&features, before = group == StateGroup::Output || group == StateGroup::Rasterizer
                                      ? before
                                      : change.before] { applyToContext(features, before); });
    clearErrors();
    applyToContext(features, change.after);
    return true;
}

bool makeChange(const Features& features, const protocol::Experiment& experiment, Undo& undo) {
    const bool ofState = experiment.kind == protocol::Experiment::Kind::State;
    return (ofState ? changeState : changeUniform)(features, experiment, undo);
}

player::ValueType valueTypeOf(Scalar scalar, std::size_t count) {
    using Kind = player::ValueType::Kind;
    Kind kind = wordToNumber(scalar, ~Word()) < 0 ? Kind::Signed : Kind::Unsigned;
    if (scalar == Scalar::Float || scalar == Scalar::Double)
        kind = Kind::Float;
    return {scalar == Scalar::Bool ? Kind::Bool : kind, int(sizeOf(scalar)) * 8, count,
            scalar == Scalar::Enum};
}

} // namespace stillframe::gl
