// Reads rows of the state tables from a context, and writes them as calls.
#include "wrappers/gl/state/state_table.h"

#include "wrappers/gl/calls/sizes.h"
#include "wrappers/gl/state/true_values.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

bool available(const StateRow& row, const Features& features) {
    switch (row.availability) {
    case Availability::Desktop:
        return !features.es();
    case Availability::Legacy:
        return features.fixedFunction();
    case Availability::Es:
        return features.es();
    case Availability::Es1:
        return features.es() && features.fixedFunction();
    default:
        return true;
    }
}

// The setter's arguments before the values.
std::vector<Word> leadingArguments(const StateRow& row, GLuint index) {
    std::vector<Word> words(row.keys.begin(), row.keys.end());
    if (row.isIndexed())
        words.insert(words.begin(), index);
    else if (row.setter == Id::glMultiTexCoord4f)
        words.push_back(GL_TEXTURE0 + index);
    else if (!words.empty() && words[0] == 0)
        words[0] = index;
    return words;
}

Id plainGetter(Scalar wanted, bool indexed) {
    if (wanted == Scalar::Float)
        return indexed ? Id::glGetFloati_v : Id::glGetFloatv;
    if (wanted == Scalar::Double)
        return indexed ? Id::glGetDoublei_v : Id::glGetDoublev;
    return indexed ? Id::glGetIntegeri_v : Id::glGetIntegerv;
}

void readField(const StateRow& row, GLuint index, GLenum field, Scalar wanted, std::size_t count,
               std::vector<double>& values) {
    std::vector<Word> words{field};
    Id getter = row.getter;
    if (getter == Id::Count) {
        getter = plainGetter(wanted, row.isIndexed());
        if (row.isIndexed())
            words.push_back(index);
    } else {
        words = leadingArguments(row, index);
        if (row.isIndexed())
            words.push_back(field);
        if (getter == Id::glGetMaterialfv && words[0] == GL_FRONT_AND_BACK)
            words[0] = GL_FRONT;
    }
    std::array<double, 16> raw{};
    words.push_back(toWord(raw.data()));
    callDriver(getter, words.data());
    const Scalar scalar = describe(getter).parameters().back().scalar;
    for (std::size_t item = 0; item < count; ++item)
        values.push_back(wordToNumber(scalar, loadWord(scalar, raw.data(), item)));
    // Some drivers clamp an unsigned value that does not fit.
    if (GLint64 whole = INT32_MAX; getter == Id::glGetIntegerv && values.back() == INT32_MAX) {
        glGetInteger64v(field, &whole);
        values.back() = double(whole);
        clearErrors();
    }
    if (wanted == Scalar::U32 && values.back() < 0)
        values.back() = GLuint(GLint(values.back()));
}

std::optional<Setting> readRow(const StateRow& row, GLuint index) {
    Setting setting{&row, index};
    if (row.isSwitch()) {
        setting.values.push_back(row.isIndexed() ? glIsEnabledi(row.fields[0], index)
                                                 : glIsEnabled(row.fields[0]));
    } else {
        const auto parameters =
            describe(row.setter).parameters().subspan(leadingArguments(row, index).size());
        const Parameter& first = parameters[0];
        const std::size_t all = first.data == Data::Value     ? parameters.size()
                                : first.data == Data::Counted ? first.multiplier
                                                              : pnameCount(row.fields[0]);
        for (std::size_t at = 0; at < row.fields.size(); ++at)
            readField(row, index, row.fields[at], parameters[at].scalar, all / row.fields.size(),
                      setting.values);
    }
    if (raisedError())
        return std::nullopt;
    return setting;
}

GLint repeatCount(const Features& features, Repeat repeat) {
    // From Repeat::DrawBuffer on.
    constexpr GLenum limits[] = {GL_MAX_DRAW_BUFFERS, GL_MAX_VIEWPORTS, GL_MAX_SAMPLE_MASK_WORDS,
                                 GL_MAX_VERTEX_ATTRIBS};
    GLint count = 1;
    if (repeat == Repeat::TextureUnit)
        count = fixedTextureUnits(features);
    else if (repeat != Repeat::Once)
        count = getInteger(limits[int(repeat) - int(Repeat::DrawBuffer)]);
    return raisedError() ? 0 : count;
}

void readRepeats(const Features& features, const StateRow& row, std::vector<Setting>& settings) {
    const bool onlyExceptions = row.repeat == Repeat::DrawBuffer || row.repeat == Repeat::Viewport;
    std::vector<double> usual;
    for (GLint index = 0, count = repeatCount(features, row.repeat); index < count; ++index) {
        if (row.repeat == Repeat::TextureUnit)
            glActiveTexture(GL_TEXTURE0 + index);
        const std::optional<Setting> setting = readRow(row, index);
        if (!setting)
            continue;
        if (index == 0)
            usual = setting->values;
        // glViewport takes whole numbers, but a viewport may have fractions.
        const bool fractional = row.setter == Id::glViewportIndexedf &&
                                std::ranges::any_of(usual, [](double v) { return v != int(v); });
        if (!onlyExceptions || setting->values != usual || fractional)
            settings.push_back(*setting);
    }
}

void writeSetting(CallBuffer& out, const Setting& setting) {
    const StateRow& row = *setting.row;
    if (row.isSwitch()) {
        const bool on = setting.values[0] != 0;
        if (row.isIndexed())
            return out.add(on ? Id::glEnablei : Id::glDisablei, row.fields[0], setting.index);
        return out.add(on ? Id::glEnable : Id::glDisable, row.fields[0]);
    }
    const std::vector<Word> leading = leadingArguments(row, setting.index);
    std::vector<Argument> arguments(leading.begin(), leading.end());
    const Parameter& last = describe(row.setter).parameters().back();
    Bytes block;
    for (const double value : setting.values) {
        const std::array word{numberToWord(last.scalar, value)};
        const ByteView bytes = bytesOf(word).first(sizeOf(last.scalar));
        if (last.data == Data::Value)
            arguments.emplace_back(value);
        else
            block.insert(block.end(), bytes.begin(), bytes.end());
    }
    if (last.data != Data::Value)
        arguments.emplace_back(block);
    out.addList(row.setter, arguments);
}

} // namespace

std::vector<Setting> readContextSettings(const Features& features,
                                         std::initializer_list<StateGroup> onlyOf) {
    const GLint activeTexture = getInteger(GL_ACTIVE_TEXTURE);
    const UnclampedColors unclamped(features);
    std::optional<UnclampedStencil> stencil;
    if (onlyOf.size() == 0 || std::ranges::count(onlyOf, StateGroup::Output) != 0)
        stencil.emplace(features);
    clearErrors();
    std::vector<Setting> settings;
    for (const StateRow& row : contextTable())
        if (available(row, features) &&
            (onlyOf.size() == 0 || std::ranges::count(onlyOf, row.group) != 0))
            readRepeats(features, row, settings);
    for (Setting& setting : settings)
        if (setting.row->fields[0] == GL_CLAMP_FRAGMENT_COLOR)
            setting.values[0] = unclamped.clamping();
    glActiveTexture(activeTexture);
    return settings;
}

std::vector<Setting> readSwitchesAndMasks(const Features& features) {
    constexpr std::array setters{
        Id::glEnable,         Id::glEnablei,     Id::glScissor,
        Id::glScissorIndexed, Id::glColorMask,   Id::glColorMaski,
        Id::glDepthMask,      Id::glStencilMask, Id::glStencilMaskSeparate};
    clearErrors();
    std::vector<Setting> settings;
    for (const StateRow& row : contextTable())
        if ((row.group == StateGroup::Rasterizer || row.group == StateGroup::Output) &&
            std::ranges::count(setters, row.setter) != 0 && available(row, features))
            readRepeats(features, row, settings);
    return settings;
}

std::vector<Setting> readObjectSettings(const Features& features, const StateTable& table,
                                        GLuint openKey) {
    const UnclampedColors unclamped(features);
    clearErrors();
    std::vector<Setting> settings;
    for (const StateRow& row : table)
        if (available(row, features))
            if (auto setting = readRow(row, openKey))
                settings.push_back(std::move(*setting));
    return settings;
}

void writeObjectSettings(CallBuffer& out, const Features& features, const StateTable& table,
                         GLuint openKey) {
    writeSettings(out, readObjectSettings(features, table, openKey));
    if (!features.since(30, 32))
        return;
    const bool sampler = &table == &samplerTable();
    std::array<GLint, 4> border{};
    (sampler ? glGetSamplerParameterIiv : glGetTexParameterIiv)(openKey, GL_TEXTURE_BORDER_COLOR,
                                                                border.data());
    if (!raisedError() && looksLikeIntegers(std::bit_cast<std::array<GLfloat, 4>>(border)))
        out.add(sampler ? Id::glSamplerParameterIiv : Id::glTexParameterIiv, openKey,
                GL_TEXTURE_BORDER_COLOR, bytesOf(border));
}

void applySettings(const std::vector<Setting>& settings) {
    CallBuffer calls;
    writeSettings(calls, settings);
    calls.add(Id::glActiveTexture, getInteger(GL_ACTIVE_TEXTURE));
    runOwnCalls(calls);
}

void writeSettings(CallBuffer& out, const std::vector<Setting>& settings) {
    std::optional<GLuint> unit;
    for (const Setting& setting : settings) {
        if (setting.row->repeat == Repeat::TextureUnit && unit != setting.index) {
            unit = setting.index;
            out.add(Id::glActiveTexture, GL_TEXTURE0 + setting.index);
        }
        writeSetting(out, setting);
    }
    if (unit)
        out.add(Id::glActiveTexture, GL_TEXTURE0);
}

} // namespace stillframe::gl
