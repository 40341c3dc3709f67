// The XML, CSV and OBJ forms of what a draw uses (docs/inspecting.md). Any thread.
#pragma once

#include "protocol/data/inspection_data.h"
#include "protocol/forms/xml.h"

namespace stillframe::protocol {

// The shortest text that reads back as the same float, or as the same double.
std::string numberText(double value, bool single);

// Returns the new <Stage>, which is still empty.
Element addStage(Element parent, const Stage& stage);
void writeSection(Element parent, const Stage& stage, Section section, bool onlyMarked);
void writeShaders(Element parent, const Stage& stage);
void writeNotes(Element parent, const std::vector<std::string>& notes);
void write(Element parent, const Pipeline& pipeline, bool onlyMarked);

void write(Element parent, const std::vector<Resource>& resources);

// Which image it is, without its values.
void describe(Element parent, const Texels& texels);
// "r", "g", "b" and "a"; or "depth"; or "stencil".
std::vector<const char*> channelNames(const Texels& texels);
// Gives the element an attribute for each channel.
void writeChannels(Element element, const Texels& texels, std::size_t pixel);

void write(Element parent, const Table& table);
std::string tableCsv(const Table& table);

void write(Element parent, const Mesh& mesh);
// Of a GetMesh::shape. Positions in clip space are divided by their w.
std::string meshObj(const Mesh& mesh, bool clipSpace);

} // namespace stillframe::protocol
