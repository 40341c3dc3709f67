#include "wrappers/gl/backend/inspect/stage_state.h"

#include "wrappers/gl/backend/inspect/resources.h"
#include "wrappers/gl/state/setting_names.h"

#include <fmt/ranges.h>

namespace stillframe::gl {
namespace {

using protocol::Property;
using protocol::Section;
using protocol::Stage;
using protocol::StageId;

StageId stageOf(const StateRow& row) {
    // In the order of StateGroup.
    constexpr std::array stages{StageId::IA, StageId::VS, StageId::VS, StageId::HS, StageId::RS,
                                StageId::PS, StageId::PS, StageId::OM, StageId::PS};
    const bool generatesCoordinates =
        row.setter == Id::glTexGenfv ||
        (row.fields[0] >= GL_TEXTURE_GEN_S && row.fields[0] <= GL_TEXTURE_GEN_Q);
    return generatesCoordinates ? StageId::VS : stages.at(std::size_t(row.group));
}

void addMatrices(std::vector<Property>& all, const Features& features) {
    const auto add = [&](std::string name, GLenum pname) {
        std::array<GLfloat, 16> matrix{};
        glGetFloatv(pname, matrix.data());
        all.push_back(
            {Section::State, "", std::move(name), fmt::format("{}", fmt::join(matrix, ", "))});
    };
    add("GL_MODELVIEW_MATRIX", GL_MODELVIEW_MATRIX);
    add("GL_PROJECTION_MATRIX", GL_PROJECTION_MATRIX);
    const GLint active = getInteger(GL_ACTIVE_TEXTURE);
    for (GLint unit = 0, count = fixedTextureUnits(features); unit < count; ++unit) {
        glActiveTexture(GL_TEXTURE0 + unit);
        add(fmt::format("GL_TEXTURE_MATRIX[{}]", unit), GL_TEXTURE_MATRIX);
    }
    glActiveTexture(active);
}

std::string objectText(Replayer& replayer, NameClass nameClass, GLuint ours) {
    return std::to_string(replayer.names().programs(nameClass, ours));
}

// Of the texture that the active unit has at that target, as the sampler overrides them.
std::vector<NamedValue> samplingValues(const Features& features, GLenum target, GLuint sampler) {
    std::vector<NamedValue> values;
    for (const Setting& setting : readObjectSettings(features, textureTable(), target))
        values.push_back(namedValues(setting).at(0));
    if (sampler == 0)
        return values;
    for (const Setting& setting : readObjectSettings(features, samplerTable(), sampler))
        for (NamedValue& value : values)
            if (const NamedValue own = namedValues(setting).at(0); own.name == value.name)
                value = own;
    return values;
}

void addSampling(std::vector<Property>& all, Replayer& replayer, const Binding& binding) {
    const Features& features = replayer.device().features();
    const GLint active = getInteger(GL_ACTIVE_TEXTURE);
    glActiveTexture(GL_TEXTURE0 + binding.unit);
    const GLuint sampler = getInteger(GL_SAMPLER_BINDING);
    if (sampler != 0)
        all.push_back({Section::Textures, binding.slot, "sampler",
                       objectText(replayer, NameClass::Sampler, sampler)});
    const std::vector<NamedValue> values = samplingValues(features, binding.target, sampler);

    const GLuint texture = boundTexture(binding.target);
    GLuint fresh = 0;
    glGenTextures(1, &fresh);
    glBindTexture(binding.target, fresh);
    const std::vector<NamedValue> defaults = samplingValues(features, binding.target, 0);
    glBindTexture(binding.target, texture);
    glDeleteTextures(1, &fresh);
    glActiveTexture(active);

    for (const NamedValue& value : values) {
        all.push_back({Section::Textures, binding.slot, value.name, value.text});
        for (const NamedValue& usual : defaults)
            if (usual.name == value.name && usual.text != value.text)
                all.back().defaultValue = usual.text;
    }
}

} // namespace

void addContextState(protocol::Pipeline& pipeline, const Features& features) {
    std::set<std::string> seen; // some values have two setters
    for (const Setting& setting : readContextSettings(features))
        for (NamedValue& value : namedValues(setting))
            if (seen.insert(value.name).second)
                pipeline.stages[std::size_t(stageOf(*setting.row))].properties.push_back(
                    {Section::State, "", std::move(value.name), std::move(value.text)});
    if (features.fixedFunction())
        addMatrices(pipeline.stages[std::size_t(StageId::VS)].properties, features);
}

void addFramebufferState(Stage& stage, Replayer& replayer) {
    const auto add = [&](const char* name, const std::string& value, const char* usual) {
        stage.properties.push_back({Section::State, "", name, value});
        if (value != usual)
            stage.properties.back().defaultValue = usual;
    };
    add("GL_DRAW_FRAMEBUFFER_BINDING",
        objectText(replayer, NameClass::Framebuffer, getInteger(GL_DRAW_FRAMEBUFFER_BINDING)), "0");
    add("GL_FRAMEBUFFER_STATUS", enumName(glCheckFramebufferStatus(GL_FRAMEBUFFER)),
        "GL_FRAMEBUFFER_COMPLETE");
    add("CONDITION_PASSES", replayer.executor().conditionPasses() ? "GL_TRUE" : "GL_FALSE",
        "GL_TRUE");
}

void addBinding(Stage& stage, Replayer& replayer, const Binding& binding) {
    const std::string id = binding.resource ? resourceId(replayer.file(), *binding.resource) : "";
    if (binding.kind == Binding::Kind::Program) {
        stage.program = id;
        stage.properties.insert(stage.properties.begin(),
                                {Section::State, "", binding.slot, id, "resource"});
        return;
    }
    const Section section =
        binding.kind == Binding::Kind::Buffer ? Section::Buffers : Section::Textures;
    const auto add = [&](const std::string& name, const std::string& value, const char* type = "") {
        stage.properties.push_back({section, binding.slot, name, value, type});
    };
    add("resource", binding.resource ? id : "none", "resource");
    constexpr std::array accesses{"none", "read", "write", "read, write"};
    add("access", accesses.at((binding.reads ? 1 : 0) + (binding.writes ? 2 : 0)));
    for (const auto& [name, value] : binding.details)
        add(name, value);
    if (binding.resource) {
        const protocol::Resource resource = describeResource(replayer, *binding.resource);
        if (!resource.label.empty())
            add("label", resource.label);
        if (section == Section::Textures) {
            add("format", resource.width == 0 ? "no image" : resource.format);
            add("size",
                fmt::format("{}, {}, {}", resource.width, resource.height, resource.layers));
            add("mips", std::to_string(resource.mips));
            add("samples", std::to_string(resource.samples));
        }
    }
    if (binding.target != 0 && binding.target != GL_TEXTURE_BUFFER)
        addSampling(stage.properties, replayer, binding);
}

} // namespace stillframe::gl
