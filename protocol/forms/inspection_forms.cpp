#include "protocol/forms/inspection_forms.h"

#include "base/text.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace stillframe::protocol {
namespace {

void writeProperty(Element parent, const Property& property) {
    Element value = parent.add("Value", property.value).attribute("name", property.name);
    if (!property.type.empty())
        value.attribute("type", property.type);
    if (property.defaultValue)
        value.attribute("default", *property.defaultValue);
    if (property.previousValue)
        value.attribute("previous", *property.previousValue);
}

std::string drawsText(const std::vector<std::uint32_t>& draws) {
    return fmt::format("{}", fmt::join(draws, " "));
}

std::string componentName(const Column& column, std::size_t component) {
    if (column.components == 1)
        return column.name;
    return column.components <= 4 ? fmt::format("{}.{}", column.name, "xyzw"[component])
                                  : fmt::format("{}.{}", column.name, component);
}

} // namespace

std::string numberText(double value, bool single) {
    if (std::isnan(value))
        return "nan";
    return single ? fmt::to_string(static_cast<float>(value)) : fmt::to_string(value);
}

Element addStage(Element parent, const Stage& stage) {
    const StageName& names = stageNames.at(std::size_t(stage.id));
    Element element = parent.add("Stage")
                          .attribute("name", names.name)
                          .attribute("title", names.title)
                          .attribute("used", stage.used ? "TRUE" : "FALSE");
    return stage.program.empty() ? element : element.attribute("program", stage.program);
}

void writeSection(Element parent, const Stage& stage, Section section, bool onlyMarked) {
    Element group = parent;
    std::string_view groupName;
    for (const Property& property : stage.properties) {
        const bool marked = property.defaultValue || property.previousValue;
        if (property.section != section || (onlyMarked && !marked))
            continue;
        if (property.group != groupName) {
            groupName = property.group;
            group = groupName.empty() ? parent : parent.add("Group").attribute("name", groupName);
        }
        writeProperty(group, property);
    }
}

void writeShaders(Element parent, const Stage& stage) {
    for (const Shader& shader : stage.shaders) {
        Element element = parent.add("Shader")
                              .attribute("language", shader.language)
                              .attribute("replaced", shader.replaced ? "TRUE" : "FALSE");
        if (!shader.source.empty())
            element.add("Source", shader.source);
        element.add("Log", shader.log);
    }
    if (!stage.program.empty())
        parent.add("LinkLog", stage.linkLog);
    if (!stage.noSource.empty())
        parent.add("NoSource", stage.noSource);
}

void writeNotes(Element parent, const std::vector<std::string>& notes) {
    for (const std::string& note : notes)
        parent.add("Note", note);
}

void write(Element parent, const Pipeline& pipeline, bool onlyMarked) {
    parent.add("Draw", pipeline.draw);
    for (const Stage& stage : pipeline.stages) {
        Element element = addStage(parent, stage);
        if (!onlyMarked)
            writeShaders(element, stage);
        for (std::size_t section = 0; section < sectionNames.size(); ++section)
            writeSection(element.add(sectionNames.at(section)), stage, Section(section),
                         onlyMarked);
    }
    writeNotes(parent, pipeline.notes);
}

void write(Element parent, const std::vector<Resource>& resources) {
    std::uint64_t total = 0;
    for (const Resource& resource : resources) {
        Element element =
            parent.add("Resource").attribute("id", resource.id).attribute("kind", resource.kind);
        element.add("Label", resource.label);
        if (resource.width != 0) {
            element.add("Format", resource.format);
            element.add("Width", resource.width);
            element.add("Height", resource.height);
            element.add("Layers", resource.layers);
            element.add("Mips", resource.mips);
            element.add("Samples", resource.samples);
        }
        element.add("Bytes", resource.bytes);
        if (!resource.leftOut.empty())
            element.add("LeftOut", resource.leftOut);
        element.add("ReadBy", drawsText(resource.readBy));
        element.add("WrittenBy", drawsText(resource.writtenBy));
        for (const std::string& binding : resource.bindings)
            element.add("Binding", binding);
        if (resource.digest)
            element.add("Digest", fmt::format("{:016x}", *resource.digest));
        total += resource.bytes;
    }
    parent.add("TotalBytes", total);
}

void describe(Element parent, const Texels& texels) {
    constexpr std::array aspects{"color", "depth", "stencil"};
    parent.add("Resource", texels.resource);
    parent.add("Format", texels.format);
    parent.add("Aspect", aspects.at(std::size_t(texels.aspect)));
    parent.add("Mip", texels.mip);
    parent.add("Layer", texels.layer);
    parent.add("Samples", texels.samples);
    parent.add("Sample", texels.sample ? std::to_string(*texels.sample) : "resolved");
    parent.add("Width", texels.width);
    parent.add("Height", texels.height);
}

std::vector<const char*> channelNames(const Texels& texels) {
    if (texels.aspect == ImageAspect::Color)
        return {"r", "g", "b", "a"};
    return {texels.aspect == ImageAspect::Depth ? "depth" : "stencil"};
}

void writeChannels(Element element, const Texels& texels, std::size_t pixel) {
    const bool single = texels.image.format < PixelFormat::RgbaInt;
    std::size_t channel = 0;
    for (const char* name : channelNames(texels))
        element.attribute(name, numberText(channelValue(texels.image, pixel, channel++), single));
}

void write(Element parent, const Table& table) {
    parent.add("TotalRows", table.totalRows);
    const double* value = table.values.data();
    for (std::size_t row = 0, rows = table.rowCount(); row < rows; ++row) {
        Element element =
            parent.add("Row").attribute("number", std::to_string(table.firstRow + row));
        for (const Column& column : table.columns) {
            std::string text;
            for (std::size_t component = 0; component < column.components; ++component)
                text += (component == 0 ? "" : ", ") + numberText(*value++, column.single);
            element.add("Value", text).attribute("name", column.name);
        }
    }
}

std::string tableCsv(const Table& table) {
    std::string text = "row";
    for (const Column& column : table.columns)
        for (std::size_t component = 0; component < column.components; ++component)
            text += ',' + base::csvCell(componentName(column, component));
    const double* value = table.values.data();
    for (std::size_t row = 0, rows = table.rowCount(); row < rows; ++row) {
        text += '\n' + std::to_string(table.firstRow + row);
        for (const Column& column : table.columns)
            for (std::size_t component = 0; component < column.components; ++component)
                text += ',' + numberText(*value++, column.single);
    }
    return text + '\n';
}

void write(Element parent, const Mesh& mesh) {
    parent.add("Topology", mesh.topology);
    parent.add("Primitives", mesh.primitiveCount);
    parent.add("Position", mesh.position);
    writeNotes(parent, mesh.notes);
    write(parent, mesh.vertices);
}

std::string meshObj(const Mesh& mesh, bool clipSpace) {
    std::string text = fmt::format("# {}{}\n", base::printableLine(mesh.position),
                                   clipSpace ? ", divided by w" : "");
    for (const std::string& note : mesh.notes)
        text += "# " + base::printableLine(note) + '\n';
    const std::size_t size = mesh.vertices.rowSize();
    std::vector<bool> placed;
    for (std::size_t row = 0, rows = mesh.vertices.rowCount(); row < rows; ++row) {
        std::array<double, 4> at{0, 0, 0, 1};
        std::copy_n(&mesh.vertices.values[row * size], std::min(size, at.size()), at.begin());
        const double w = clipSpace ? at[3] : 1;
        placed.push_back(w > 0 && std::isfinite(at[0] + at[1] + at[2]));
        text += placed.back() ? fmt::format("v {} {} {}\n", float(at[0] / w), float(at[1] / w),
                                            float(at[2] / w))
                              : "v 0 0 0\n";
    }
    std::size_t leftOut = 0;
    for (const Primitive& primitive : mesh.primitives) {
        std::string line(1, "plf"[primitive.corners - 1]);
        bool whole = true;
        for (const std::uint32_t row : std::span(primitive.rows).first(primitive.corners)) {
            whole = whole && placed.at(row);
            line += ' ' + std::to_string(row + 1);
        }
        text += whole ? line + '\n' : "";
        leftOut += whole ? 0 : 1;
    }
    if (leftOut != 0)
        text += fmt::format("# Left out, for a corner behind the eye or not finite: {}\n", leftOut);
    return text;
}

} // namespace stillframe::protocol
