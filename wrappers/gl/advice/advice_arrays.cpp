// Whether a draw's indices and vertex arrays fit their buffers, each other and the shader.
#include "wrappers/gl/advice/advice.h"

#include "wrappers/gl/backend/inspect/vertex_inputs.h"
#include "wrappers/gl/calls/sizes.h"
#include "wrappers/gl/state/draw_ranges.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using Severity = Finding::Severity;

// An array that the draw reads.
struct Stream {
    VertexInput input;
    Range elements;
    std::string bufferId; // empty for client memory
    GLint64 bufferSize = 0;

    GLint64 offset() const { return GLint64(input.array.pointer); }
    GLint64 size() const { return GLint64(input.array.elementSize()); }
    GLint64 stride() const { return GLint64(input.step); }
    GLint64 firstByte() const { return offset() + elements.first * stride(); }
    GLint64 endByte() const { return offset() + elements.last * stride() + size(); }
    bool advances() const { return stride() != 0 && elements.last > elements.first; }
    bool sharesBuffer(const Stream& other) const {
        return !bufferId.empty() && bufferId == other.bufferId &&
               input.array.divisor == other.input.array.divisor;
    }
};

GLint64 sizeOfBuffer(const Features& features, GLuint buffer) {
    const ScopedBuffer bound(GL_ARRAY_BUFFER, buffer);
    return boundBufferSize(features, GL_ARRAY_BUFFER);
}

std::string idOfBuffer(Replayer& replayer, GLuint buffer) {
    return resourceId(replayer.file(), keyOfOurs(replayer, NameClass::Buffer, buffer));
}

std::optional<Finding> checkIndices(Replayer& replayer, Arguments call) {
    const Features& features = replayer.device().features();
    const GLuint indices = boundBuffer(GL_ELEMENT_ARRAY_BUFFER);
    if (indices == 0 || !call.command().find(Role::Type))
        return std::nullopt;
    const GLint64 size = sizeOfBuffer(features, indices);
    const GLenum type = call.get(Role::Type);
    const std::string id = idOfBuffer(replayer, indices);
    for (const SubDraw& part : subDrawsOf(features, call))
        if (const GLint64 end = GLint64(part.indices) + part.count * GLint64(typeSize(type));
            part.count > 0 && end > size)
            return Finding{0,
                           Severity::Error,
                           "index-out-of-range",
                           "indices",
                           fmt::format("Its {} indices of {} end at byte {}, but {} has only {} "
                                       "bytes. Check the count, which is in indices, and the type.",
                                       part.count, enumName(type), end, id, size),
                           id};
    return std::nullopt;
}

std::optional<Finding> checkRange(const Stream& stream) {
    const Range range = stream.elements;
    if (stream.bufferId.empty() || (stream.endByte() <= stream.bufferSize && range.first >= 0))
        return std::nullopt;
    const GLint64 room = stream.bufferSize - stream.offset() - stream.size();
    const GLint64 held = room < 0 ? 0 : room / std::max<GLint64>(stream.stride(), 1) + 1;
    return Finding{0,
                   Severity::Error,
                   "index-out-of-range",
                   "vertices",
                   fmt::format("It reads element {} of {}, but {} holds only {} at that offset and "
                               "stride. Mesh.xml shows what each vertex gets.",
                               range.first < 0 ? range.first : range.last, stream.input.name,
                               stream.bufferId, held),
                   stream.bufferId};
}

std::optional<Finding> checkType(const Stream& stream) {
    struct Family {
        const char* values;
        const char* cause;
        const char* function;
    };
    static constexpr Family floats{"floats", "float",
                                   "glVertexAttribPointer or glVertexAttribFormat"};
    static constexpr Family integers{"integers", "integer",
                                     "glVertexAttribIPointer or glVertexAttribIFormat"};
    static constexpr Family doubles{"doubles", "double",
                                    "glVertexAttribLPointer or glVertexAttribLFormat"};
    // Signed for unsigned is left out: every driver hands the bits over as they are.
    static const std::map<Scalar, const Family*> declared{{Scalar::Float, &floats},
                                                          {Scalar::I32, &integers},
                                                          {Scalar::U32, &integers},
                                                          {Scalar::Double, &doubles}};
    constexpr std::array byConversion{&floats, &floats, &integers, &doubles};
    const VertexInput& input = stream.input;
    const Family* given = byConversion.at(std::size_t(input.array.conversion));
    const auto wanted = declared.find(input.declared);
    if (wanted == declared.end() || wanted->second == given)
        return std::nullopt;
    return Finding{
        0,
        Severity::Error,
        "attribute-type",
        wanted->second->cause,
        fmt::format("The shader takes {} as {}, but its array delivers {}, so the values "
                    "are undefined. Set the array with {}.",
                    input.name, wanted->second->values, given->values, wanted->second->function),
        input.name};
}

// Whether `later` reads bytes that `earlier` reads for another vertex.
bool runsInto(const Stream& earlier, const Stream& later) {
    const GLint64 apart = later.offset() - earlier.offset();
    if (!earlier.sharesBuffer(later) || !earlier.advances() || !later.advances() || apart <= 0 ||
        later.firstByte() >= earlier.endByte() || earlier.firstByte() >= later.endByte())
        return false;
    const GLint64 stride = earlier.stride();
    if (stride != later.stride())
        return stride == earlier.size() && apart >= stride;
    const GLint64 within = apart % stride;
    return apart + later.size() > stride &&
           (within < earlier.size() || within + later.size() > stride);
}

// Lines and ribbons read one array at several offsets, to get each vertex's neighbours. That
// differs from a wrong stride only by the buffer, which then holds just the wider vertices.
bool readsNeighbours(const Stream& earlier, const Stream& later, const std::vector<Stream>& all) {
    const VertexArray& one = earlier.input.array;
    const VertexArray& other = later.input.array;
    if (one.array != other.array || earlier.stride() != later.stride())
        return false;
    GLint64 begin = earlier.offset();
    GLint64 end = begin;
    for (const Stream& stream : all) {
        if (stream.sharesBuffer(earlier)) {
            begin = std::min(begin, stream.offset());
            end = std::max(end, stream.offset() + stream.size());
        }
    }
    return one.size == other.size && one.type == other.type &&
           (later.offset() - earlier.offset()) % earlier.stride() == 0 &&
           earlier.bufferSize - begin != (earlier.elements.last + 1) * (end - begin);
}

std::optional<Finding> checkStrides(const std::vector<Stream>& streams) {
    const auto finding = [](const Stream& stream, const std::string& fault) {
        return Finding{0,
                       Severity::Warning,
                       "short-stride",
                       "",
                       fault + " The stride is in bytes, and must span all of a vertex.",
                       stream.bufferId};
    };
    for (const Stream& earlier : streams) {
        if (earlier.advances() && earlier.stride() < earlier.size())
            return finding(earlier,
                           fmt::format("{} takes {} bytes, but its stride is {}.",
                                       earlier.input.name, earlier.size(), earlier.stride()));
        for (const Stream& later : streams)
            if (runsInto(earlier, later) && !readsNeighbours(earlier, later, streams))
                return finding(
                    earlier,
                    fmt::format(
                        "In {}, {} and {} span {} bytes, but the stride is {}, so one reads "
                        "the other's data of another vertex.",
                        earlier.bufferId, earlier.input.name, later.input.name,
                        later.offset() + later.size() - earlier.offset(), earlier.stride()));
    }
    return std::nullopt;
}

} // namespace

void adviseOnArrays(Findings& out, Replayer& replayer, std::uint32_t draw) {
    const Features& features = replayer.device().features();
    const Call call = replayer.file().calls()[replayer.file().draw(draw).begin];
    if (!call.command().has(Trait::Arrays) || call.is(CallFlag::Skipped))
        return;
    const auto add = [&](std::optional<Finding> finding) {
        if (finding)
            out.emplace_back(std::move(*finding)).draw = draw;
    };
    const PreparedCall prepared(call, replayer.names(), features);
    if (std::optional<Finding> finding = checkIndices(replayer, prepared.arguments()))
        return add(std::move(finding));
    const DrawExtent extent = extentOf(features, prepared.arguments());
    std::vector<Stream> streams;
    for (const VertexInput& input : readVertexInputs(replayer)) {
        Stream stream{input, extent.elements(input.array.divisor)};
        if (!input.used || !input.array.enabled || stream.elements.empty())
            continue;
        if (input.array.buffer != 0) {
            stream.bufferId = idOfBuffer(replayer, input.array.buffer);
            stream.bufferSize = sizeOfBuffer(features, input.array.buffer);
        }
        add(checkRange(stream));
        add(checkType(stream));
        streams.push_back(std::move(stream));
    }
    add(checkStrides(streams));
    clearErrors();
}

} // namespace stillframe::gl
