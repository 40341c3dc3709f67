// The one table that pairs each piece of plain state with the call that sets it. It feeds the
// snapshot, the reset between replays and the state view. Constant; any thread with a context.
#pragma once

#include "wrappers/gl/state/driver.h"

namespace stillframe::gl {

enum class StateGroup : std::uint8_t {
    // clang-format off
    Input, Transform, Lighting, Tessellation, Rasterizer, Texturing, Fragment, Output, Pixels
    // clang-format on
};

enum class Availability : std::uint8_t { Any, Desktop, Legacy, Es, Es1 };

enum class Repeat : std::uint8_t {
    Once,
    TextureUnit, // for each fixed-function unit, made active first
    // The setter takes an index first. A row before it has set them all like index 0.
    DrawBuffer,
    Viewport,
    // The setter takes an index first.
    SampleMask,
    Attribute,
};

struct StateRow {
    StateGroup group;
    Availability availability;
    Repeat repeat;
    Id setter;                  // glEnable or glEnablei for a switch
    Id getter;                  // takes the keys too; Id::Count for glGet by the setter's types
    std::vector<GLenum> keys;   // the setter's first arguments
    std::vector<GLenum> fields; // give its other arguments: one each, or all from a single field

    bool isSwitch() const { return setter == Id::glEnable || setter == Id::glEnablei; }
    bool isIndexed() const { return repeat > Repeat::TextureUnit; }
};

using StateTable = std::vector<StateRow>;

const StateTable& contextTable();
// Their first key is left open, for the texture target or the sampler's name.
const StateTable& textureTable();
const StateTable& samplerTable();

struct Setting {
    const StateRow* row;
    GLuint index; // of the repeat, or the open key
    std::vector<double> values;

    bool operator==(const Setting&) const = default;
};

// Rows that the context lacks are left out.
std::vector<Setting> readContextSettings(const Features& features,
                                         std::initializer_list<StateGroup> onlyOf = {});
// Of the rasterizer and the output: the switches, the write masks and the scissors.
std::vector<Setting> readSwitchesAndMasks(const Features& features);
std::vector<Setting> readObjectSettings(const Features& features, const StateTable& table,
                                        GLuint openKey);

// Leaves texture unit 0 active.
void writeSettings(CallBuffer& out, const std::vector<Setting>& settings);
// All of a bound texture's or a sampler's, with what the table cannot hold.
void writeObjectSettings(CallBuffer& out, const Features& features, const StateTable& table,
                         GLuint openKey);
// In the current context, at once. Leaves the active unit alone.
void applySettings(const std::vector<Setting>& settings);

} // namespace stillframe::gl
