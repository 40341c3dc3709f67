// What a draw uses, in no API's terms: its pipeline, resources, images and mesh. Plain values.
#pragma once

#include "protocol/data/image.h"

#include <array>
#include <cmath>
#include <string_view>

namespace stillframe::protocol {

struct StageName {
    std::string_view name;
};

enum class StageId : std::uint8_t { IA, VS, HS, DS, GS, SO, RS, PS, OM, CS };

constexpr std::array<StageName, 10> stageNames{
    {{"IA"}, {"VS"}, {"HS"}, {"DS"}, {"GS"}, {"SO"}, {"RS"}, {"PS"}, {"OM"}, {"CS"}}};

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

    static auto fields(auto& self) {
        return std::tie(self.section, self.group, self.name, self.value, self.type,
                        self.defaultValue, self.previousValue);
    }
};

struct Shader {
    std::string language;
    std::string source; // empty if the capture has none
    std::string log;
    bool replaced = false; // by an experiment
    static auto fields(auto& self) {
        return std::tie(self.language, self.source, self.log, self.replaced);
    }
};

struct Stage {
    StageId id = StageId::IA;
    bool used = false;
    std::string program;         // a resource; empty for fixed function
    std::vector<Shader> shaders; // several may be linked into one stage
    std::string linkLog;
    std::string noSource; // why the stage has no source to show; empty if it has
    std::vector<Property> properties;

    static auto fields(auto& self) {
        return std::tie(self.id, self.used, self.program, self.shaders, self.linkLog, self.noSource,
                        self.properties);
    }
};

struct Pipeline {
    std::uint32_t draw = 0;
    std::vector<Stage> stages; // all of them, in the order of StageId
    std::vector<std::string> notes;
    static auto fields(auto& self) { return std::tie(self.draw, self.stages, self.notes); }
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

    static auto fields(auto& self) {
        return std::tie(self.id, self.kind, self.label, self.format, self.width, self.height,
                        self.layers, self.mips, self.samples, self.bytes, self.readBy,
                        self.writtenBy, self.bindings, self.digest, self.leftOut);
    }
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

    static auto fields(auto& self) {
        return std::tie(self.resource, self.format, self.aspect, self.mip, self.layer, self.samples,
                        self.sample, self.width, self.height, self.image, self.unreadable);
    }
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

// A float with five bits of exponent: a half, or a channel of R11G11B10.
inline double smallFloat(std::uint32_t bits, int mantissaBits) {
    const std::uint32_t one = 1U << mantissaBits;
    const std::uint32_t mantissa = bits % one;
    const int exponent = int(bits / one % 32);
    const double size = exponent == 31  ? (mantissa == 0 ? INFINITY : NAN)
                        : exponent == 0 ? std::ldexp(mantissa, -14 - mantissaBits)
                                        : std::ldexp(one + mantissa, exponent - 15 - mantissaBits);
    return bits / one / 32 % 2 != 0 ? -size : size;
}

struct BufferData {
    std::string resource;
    std::uint64_t size = 0; // of the whole buffer
    Bytes bytes;
    static auto fields(auto& self) { return std::tie(self.resource, self.size, self.bytes); }
};

struct Column {
    std::string name;
    std::uint32_t components = 1;
    bool single = true; // its values are floats, rather than integers or doubles
    static auto fields(auto& self) { return std::tie(self.name, self.components, self.single); }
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

    static auto fields(auto& self) {
        return std::tie(self.columns, self.firstRow, self.totalRows, self.values);
    }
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

    static auto fields(auto& self) {
        return std::tie(self.vertices, self.position, self.topology, self.primitiveCount,
                        self.primitives, self.notes);
    }
};

} // namespace stillframe::protocol
