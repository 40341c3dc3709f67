#include "protocol/forms/pipeline_forms.h"

namespace stillframe::protocol {
namespace {

void describeHeading(Form form, TitledStage& stage) {
    form.attribute("name", oneOf(stage.id, stageNames))
        .attribute("title", stage.title)
        .attribute("used", stage.used)
        .attribute("program", unlessEmpty(stage.program));
}

void describeShaders(Form form, Stage& stage) {
    form.each("Shader", stage.shaders, [](Form one, Shader& shader) {
        one.attribute("language", shader.language)
            .attribute("replaced", shader.replaced)
            .element("Source", unlessEmpty(shader.source))
            .element("Disassembly", unlessEmpty(shader.disassembly))
            .element("Log", shader.log);
    });
    form.element("LinkLog", onlyIf(!stage.program.empty(), stage.linkLog))
        .element("NoSource", unlessEmpty(stage.noSource));
}

void describeValue(Form form, Property& property) {
    form.text(property.value)
        .attribute("name", property.name)
        .attribute("type", unlessEmpty(property.type))
        .attribute("default", property.defaultValue)
        .attribute("previous", property.previousValue);
}

// Neighbours of one group share a <Group>.
void describeSection(Form form, Stage& stage, Section section) {
    if (form.reading()) {
        for (const Form one : form.children()) {
            std::string group;
            const bool isGroup = one.tag() == "Group";
            if (isGroup)
                one.attribute("name", group);
            for (const Form value : isGroup ? one.children() : std::vector{one})
                describeValue(value, stage.properties.emplace_back(Property{section, group}));
        }
        return;
    }
    Form parent = form;
    std::string_view group;
    for (Property& property : stage.properties) {
        if (property.section != section)
            continue;
        if (property.group != group) {
            group = property.group;
            parent = group.empty() ? form : form.child("Group").attribute("name", property.group);
        }
        describeValue(parent.child("Value"), property);
    }
}

} // namespace

void describe(Form form, TitledPipeline& pipeline) {
    form.element("Draw", pipeline.draw);
    form.each("Stage", pipeline.stages, [&](Form one, TitledStage& stage) {
        describeHeading(one, stage);
        if (pipeline.withShaders)
            describeShaders(one, stage);
        for (std::size_t section = 0; section < sectionNames.size(); ++section)
            describeSection(one.child(sectionNames.at(section)), stage, Section(section));
    });
    form.elements("Note", pipeline.notes);
    if (form.reading())
        form.required("Stage");
}

void describe(Form form, StagePage& page) {
    const Form stage = form.required("Stage");
    describeHeading(stage, page.stage);
    describeSection(stage, page.stage, page.section);
    form.elements("Note", page.notes);
}

void describe(Form form, TitledStage& stage) {
    const Form element = form.required("Stage");
    describeHeading(element, stage);
    describeShaders(element, stage);
}

} // namespace stillframe::protocol
