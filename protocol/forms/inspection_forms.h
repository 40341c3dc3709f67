// The XML, CSV and OBJ forms of resources, images, tables and meshes (docs/inspecting.md). Any
// thread.
#pragma once

#include "protocol/data/inspection_data.h"
#include "protocol/forms/form.h"

namespace stillframe::protocol {

// Some rows of a buffer, a mesh or a kernel's memory, as text.
struct RowPage {
    struct Cell {
        std::string name;
        std::string text;
    };
    struct Row {
        std::uint64_t number = 0;
        std::vector<Cell> cells;
    };
    std::uint64_t totalRows = 0;
    std::vector<Row> rows;
    std::vector<std::string> notes;
};

// The shortest text that reads back as the same float, or as the same double.
std::string numberText(double value, bool single);

void describe(Form form, std::vector<Resource>& resources);
void describe(Form form, RowPage& page);
// Each as a RowPage.
void write(Element parent, const Table& table);
void write(Element parent, const Mesh& mesh);

// Which image it is, without its values.
void writeHeading(Element parent, const Texels& texels);
// "r", "g", "b" and "a"; or "depth"; or "stencil".
std::vector<const char*> channelNames(const Texels& texels);
// Gives the element an attribute for each channel, which reads as a PixelValue.
void writeChannels(Element element, const Texels& texels, std::size_t pixel);

std::string tableCsv(const Table& table);
// Of a GetMesh::shape. Positions in clip space are divided by their w.
std::string meshObj(const Mesh& mesh, bool clipSpace);

} // namespace stillframe::protocol
