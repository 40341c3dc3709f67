#include "protocol/forms/inspection_forms.h"

#include "base/text.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace stillframe::protocol {
namespace {

void describeResource(Form form, Resource& resource) {
    form.attribute("id", resource.id)
        .attribute("kind", resource.kind)
        .element("Label", resource.label);
    if (resource.width != 0 || form.reading())
        form.element("Format", resource.format)
            .element("Width", resource.width)
            .element("Height", resource.height)
            .element("Layers", resource.layers)
            .element("Mips", resource.mips)
            .element("Samples", resource.samples);
    form.element("Bytes", resource.bytes)
        .element("LeftOut", unlessEmpty(resource.leftOut))
        .element("ReadBy", listOf(resource.readBy))
        .element("WrittenBy", listOf(resource.writtenBy))
        .elements("Binding", resource.bindings)
        .element("Digest", Field::ifAny(resource.digest, hexadecimal));
}

RowPage pageOf(const Table& table, const std::vector<std::string>& notes) {
    RowPage page{table.totalRows, std::vector<RowPage::Row>(table.rowCount()), notes};
    const double* value = table.values.data();
    std::uint64_t number = table.firstRow;
    for (RowPage::Row& row : page.rows) {
        row.number = number++;
        for (const Column& column : table.columns) {
            std::string text;
            for (std::size_t component = 0; component < column.components; ++component)
                text += (component == 0 ? "" : ", ") + numberText(*value++, column.single);
            row.cells.push_back({column.name, std::move(text)});
        }
    }
    return page;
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

void describe(Form form, std::vector<Resource>& resources) {
    form.each("Resource", resources, describeResource);
    std::uint64_t total = 0;
    for (const Resource& resource : resources)
        total += resource.bytes;
    form.element("TotalBytes", total);
}

void describe(Form form, RowPage& page) {
    form.elements("Note", page.notes).required("TotalRows").text(page.totalRows);
    form.each("Row", page.rows, [](Form one, RowPage::Row& row) {
        one.attribute("number", row.number)
            .each("Value", row.cells, [](Form value, RowPage::Cell& cell) {
                value.text(cell.text).attribute("name", cell.name);
            });
    });
}

void writeHeading(Element parent, const Texels& texels) {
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
    write(parent, pageOf(table, {}));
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
    write(parent, pageOf(mesh.vertices, mesh.notes));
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
