// What a draw uses, in no API's terms: its pipeline, resources, images and mesh. Plain values.
#pragma once

#include "protocol/data/image.h"

#include <array>
#include <cmath>
#include <string_view>

namespace stillframe::protocol {

enum class StageId : std::uint8_t { IA, VS, HS, DS, GS, SO, RS, PS, OM, CS, AS, MS };

constexpr std::array<std::string_view, 12> stageNames{"IA", "VS", "HS", "DS", "GS", "SO",
                                                      "RS", "PS", "OM", "CS", "AS", "MS"};

enum class Section : std::uint8_t { State, Constants, Textures, Buffers };

constexpr std::array<std::string_view, 4> sectionNames{"State", "Constants", "Textures", "Buffers"};

// Section, group and name identify it within its stage.
struct Property {
    Section section = Section::State;
    std::string group; // a binding, an attribute or a block; empty for a value that stands alone
    std::string name;
    std::string value;
    std::string type; // of a constant; `resource` if the value is the id of one
    std::optional<std::string> defaultValue;  // only if it differs
    std::optional<std::string> previousValue; // only if it differs; empty if there was none
};

struct Shader {
    std::string language;
    std::string source; // empty if the capture has none
    std::string log;
    bool replaced = false;   // by an experiment
    std::string disassembly; // of what the driver is given, if that is not the source
};

struct Stage {
    StageId id = StageId::IA;
    bool used = false;
    std::string program;         // a resource; empty for fixed function
    std::vector<Shader> shaders; // several may be linked into one stage
    std::string linkLog;
    std::string noSource; // why the stage has no source to show; empty if it has
    std::vector<Property> properties;
};

struct Pipeline {
    std::uint32_t draw = 0;
    std::vector<Stage> stages; // all of them, in the order of StageId
    std::vector<std::string> notes;
};

struct Resource {
    std::string id;   // such as texture:3
    std::string kind; // such as Texture2D or Buffer
    std::string label;
    std::string format;
    std::uint32_t width = 0; // these five are 0 for anything but an image
    std::uint32_t height = 0;
    std::uint32_t layers = 0; // slices and faces count too
    std::uint32_t mips = 0;
    std::uint32_t samples = 0;
    std::uint64_t bytes = 0; // of its contents, without the driver's padding
    std::vector<std::uint32_t> readBy;
    std::vector<std::uint32_t> writtenBy;
    // Only for GetResources::onlyUsed. A binding is a stage and a Property::group: "PS image".
    std::vector<std::string> bindings;
    std::optional<std::uint64_t> digest; // empty for a program, and for what cannot be read
    std::string leftOut;                 // why the capture lacks its contents, if it does
};

enum class ImageAspect : std::uint8_t { Color, Depth, Stencil };

struct Texels {
    std::string resource;
    std::string format;
    ImageAspect aspect = ImageAspect::Color;
    std::uint32_t mip = 0;
    std::uint32_t layer = 0;
    std::uint32_t samples = 1;
    std::optional<std::uint32_t> sample; // empty if all were resolved into one
    std::uint32_t width = 0;             // of the whole image
    std::uint32_t height = 0;
    Image image;            // depth and stencil fill red, green and blue
    std::string unreadable; // why the image is empty; only for GetTexels::optional
};

// One channel of one pixel; bytes count from 0 to 1.
inline double channelValue(const Image& image, std::size_t pixel, std::size_t channel) {
    const std::size_t index = pixel * 4 + channel;
    if (image.format == PixelFormat::Rgba8)
        return image.pixels[index] / 255.0;
    std::uint32_t bits = 0;
    std::memcpy(&bits, &image.pixels[index * 4], sizeof bits);
    if (image.format == PixelFormat::RgbaFloat)
        return std::bit_cast<float>(bits);
    return image.format == PixelFormat::RgbaInt ? double(std::int32_t(bits)) : double(bits);
}

struct BufferData {
    std::string resource;
    std::uint64_t size = 0; // of the whole buffer
    Bytes bytes;
};

struct Column {
    std::string name;
    std::uint32_t components = 1;
    bool single = true; // its values are floats, rather than integers or doubles
};

// Some rows of a table of numbers.
struct Table {
    std::vector<Column> columns;
    std::uint64_t firstRow = 0;
    std::uint64_t totalRows = 0;
    std::vector<double> values; // row by row

    std::size_t rowSize() const {
        std::size_t size = 0;
        for (const Column& column : columns)
            size += column.components;
        return size;
    }
    std::size_t rowCount() const { return values.empty() ? 0 : values.size() / rowSize(); }
};

// A point, a line or a triangle, by rows of the whole table.
struct Primitive {
    std::uint8_t corners = 3;
    std::array<std::uint32_t, 3> rows{};
    static auto fields(auto& self) {
        return std::tie(self.corners, self.rows[0], self.rows[1], self.rows[2]);
    }
};

struct Mesh {
    Table vertices;
    std::string position; // the name of that column; empty if there is none
    std::string topology;
    std::uint64_t primitiveCount = 0;
    std::vector<Primitive> primitives; // only for GetMesh::shape
    std::vector<std::string> notes;
};

} // namespace stillframe::protocol
