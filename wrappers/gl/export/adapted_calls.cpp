// The calls that an exported program cannot make just as they are stored.
#include "base/c_text.h"
#include "wrappers/gl/calls/sizes.h"
#include "wrappers/gl/export/call_writer.h"
#include "wrappers/gl/state/vertex_arrays.h"

#include <cmath>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using fmt::to_string;

constexpr std::array unpackNames{
    GL_UNPACK_ALIGNMENT,    GL_UNPACK_ROW_LENGTH,  GL_UNPACK_SKIP_ROWS,
    GL_UNPACK_SKIP_PIXELS,  GL_UNPACK_SWAP_BYTES,  GL_UNPACK_LSB_FIRST,
    GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_COMPRESSED_BLOCK_SIZE};

GLint storeValue(const std::map<GLenum, GLint>& store, GLenum name) {
    if (const auto found = store.find(name); found != store.end())
        return found->second;
    return name == GL_UNPACK_ALIGNMENT ? 4 : 0;
}

std::optional<std::size_t> pixelsOf(const Command& command) {
    for (const Data kind : {Data::Image, Data::Bitmap, Data::Compressed, Data::PixelMap})
        if (const auto found = command.find(kind))
            return found;
    return std::nullopt;
}

struct PointerCall {
    Id id;
    bool takesSize;
};

PointerCall pointerCallOf(const VertexArray& array) {
    constexpr GLenum pointSizeArray = 0x8B9C;
    const std::map<GLenum, PointerCall> fixed{
        {GL_VERTEX_ARRAY, {Id::glVertexPointer, true}},
        {GL_NORMAL_ARRAY, {Id::glNormalPointer, false}},
        {GL_COLOR_ARRAY, {Id::glColorPointer, true}},
        {GL_SECONDARY_COLOR_ARRAY, {Id::glSecondaryColorPointer, true}},
        {GL_FOG_COORD_ARRAY, {Id::glFogCoordPointer, false}},
        {GL_INDEX_ARRAY, {Id::glIndexPointer, false}},
        {pointSizeArray, {Id::glPointSizePointerOES, false}},
        {GL_EDGE_FLAG_ARRAY, {Id::glEdgeFlagPointer, false}},
        {GL_TEXTURE_COORD_ARRAY, {Id::glTexCoordPointer, true}}};
    if (const auto found = fixed.find(array.array); found != fixed.end())
        return found->second;
    if (array.conversion == Conversion::Integer)
        return {Id::glVertexAttribIPointer, true};
    return {array.conversion == Conversion::Double ? Id::glVertexAttribLPointer
                                                   : Id::glVertexAttribPointer,
            true};
}

// Of a window that starts with one colour, depth or stencil value.
std::string clearingOf(Aspect aspect, ByteView pixel) {
    if (aspect == Aspect::Stencil)
        return fmt::format("glClearStencil({}), glClear(GL_STENCIL_BUFFER_BIT)", pixel[0]);
    if (aspect == Aspect::Depth)
        return fmt::format(
            "glClearDepthf({}), glClear(GL_DEPTH_BUFFER_BIT)",
            base::cNumber(fromWord<float>(loadWord(Scalar::Float, pixel.data(), 0))));
    std::array<float, 4> color{};
    std::ranges::transform(pixel, color.begin(), [](float level) { return level / 255; });
    return fmt::format("glClearColor({:.4f}), glClear(GL_COLOR_BUFFER_BIT)",
                       fmt::join(color, ", "));
}

} // namespace

// True if the call need not be written.
bool CallWriter::followPixelStore(Call call) {
    Context& now = context();
    const Arguments arguments = call.arguments();
    if (call.id() == Id::glPushClientAttrib || call.id() == Id::glPushClientAttribDefaultEXT) {
        now.saved.push_back({arguments.at(0), now.programs, now.actual});
    } else if (call.id() == Id::glPopClientAttrib && !now.saved.empty()) {
        if ((now.saved.back().mask & GL_CLIENT_PIXEL_STORE_BIT) != 0)
            std::tie(now.programs, now.actual) =
                std::tie(now.saved.back().programs, now.saved.back().actual);
        now.saved.pop_back();
    } else if ((call.id() == Id::glPixelStorei || call.id() == Id::glPixelStoref) &&
               std::ranges::count(unpackNames, arguments.at(0)) != 0) {
        now.programs[arguments.at(0)] = GLint(
            std::lround(wordToNumber(call.command().parameters()[1].scalar, arguments.words[1])));
        return true;
    }
    return false;
}

void CallWriter::setUnpackState(const Store& wanted) {
    for (const GLenum name : unpackNames)
        if (const GLint value = storeValue(wanted, name);
            storeValue(context().actual, name) != value)
            statement("glPixelStorei", {enumName(name), to_string(context().actual[name] = value)});
}

// Stored pixels have no padding, and lie in no buffer.
void CallWriter::writeWithPixels(Call call, const std::vector<std::string>& arguments) {
    const GLuint buffer = bound().buffer(GL_PIXEL_UNPACK_BUFFER);
    const bool isStored = call.block(pixelsOf(call.command()).value_or(0)).has_value();
    if (isStored || buffer != 0)
        setUnpackState(isStored ? Store{{GL_UNPACK_ALIGNMENT, 1}} : context().programs);
    if (isStored && buffer != 0)
        statement("glBindBuffer", {"GL_PIXEL_UNPACK_BUFFER", "0"});
    statement(call.command().name, arguments);
    if (isStored && buffer != 0)
        statement("glBindBuffer", {"GL_PIXEL_UNPACK_BUFFER", nameOf(NameClass::Buffer, buffer)});
}

// A pbuffer has one colour buffer, which stands for whichever of the window's was meant.
bool CallWriter::chooseBuffers(Call call, std::vector<std::string>& arguments) {
    const Command& command = call.command();
    const std::optional<ByteView> list = call.block(command.parameterCount - 1);
    if (list && list->size() < sizeof(GLenum))
        return false;
    const GLenum first = list ? GLenum(loadWord(Scalar::Enum, list->data(), 0))
                              : call.arguments().at(command.parameterCount - 1);
    if (first < GL_FRONT_LEFT || first > GL_AUX3)
        return false;
    arguments.back() = list ? "(const GLenum[]){GL_BACK}" : "GL_BACK";
    const auto& contexts = m_draft.file().layout().contexts;
    if (!list ||
        std::ranges::find(contexts, m_place.context, &ContextLayout::id)->profile == Profile::Es)
        return false;
    // Not every driver takes GL_BACK in a list of buffers.
    m_out.add(command.find(NameClass::Framebuffer) ? "glNamedFramebufferDrawBuffer(0, GL_BACK);"
                                                   : "glDrawBuffer(GL_BACK);");
    return true;
}

// True if nothing is left to write.
bool CallWriter::writeAdapted(Call call, std::vector<std::string>& arguments) {
    const Command& command = call.command();
    if (pixelsOf(command)) {
        writeWithPixels(call, arguments);
        return true;
    }
    if (const auto made = command.find(Data::NewNames)) {
        arguments[*made - 1] = "1";
        forEachName(call, [&](NameClass nameClass, GLuint name) {
            Object& one = object(nameClass, name);
            one.exists = true;
            arguments[*made] = '&' + one.variable;
            statement(command.name, arguments);
        });
        return true;
    }
    // A false range would make the driver read past the vertices that were stored.
    if (command.has(Trait::Arrays) && command.find("end") && context().hasClientArrays) {
        arguments.erase(arguments.begin() + 1, arguments.begin() + 3);
        statement(command.find(Role::BaseVertex) ? "glDrawElementsBaseVertex" : "glDrawElements",
                  arguments);
        return true;
    }
    switch (command.action) {
    case Action::ChooseBuffers:
        return chooseBuffers(call, arguments);
    case Action::BufferStorage:
        // What the program wrote through a mapping comes by glBufferSubData.
        arguments.back() += " | GL_DYNAMIC_STORAGE_BIT";
        return false;
    case Action::ResultBuffer:
        arguments.back() = fmt::format("calloc({}, 4)", arguments[0]);
        return false;
    case Action::GetHandle: {
        std::string& handle = m_handles[call.arguments().result()];
        if (handle.empty())
            m_out.declare("uint64_t", handle = m_out.newName("handle", arguments[0], 0));
        statement(command.name, arguments, handle);
        m_out.omit("Bindless handles that lie in buffers are still the captured program's.");
        return true;
    }
    default:
        break;
    }
    if (call.id() == Id::glAccum)
        m_out.omit("glAccum is left out, since EGL has no accumulation buffer.");
    return call.id() == Id::glAccum || call.arguments().get("identifier") == GL_QUERY;
}

void CallWriter::withArrayBuffer(GLuint buffer, const std::function<void()>& write) {
    const GLuint before = bound().buffer(GL_ARRAY_BUFFER);
    if (buffer != before)
        statement("glBindBuffer", {"GL_ARRAY_BUFFER", nameOf(NameClass::Buffer, buffer)});
    write();
    if (buffer != before)
        statement("glBindBuffer", {"GL_ARRAY_BUFFER", nameOf(NameClass::Buffer, before)});
}

void CallWriter::setVertexArray(const Draft::Entry& entry) {
    const VertexArray array = vertexArrayOf(entry.call.arguments());
    const bool isGeneric = array.array == genericArray;
    std::string pointer =
        array.pointer == 0 ? "NULL" : fmt::format("(const void *){}", array.pointer);
    if (!entry.arrayData.empty()) {
        context().hasClientArrays = true;
        pointer = m_out.data(entry.arrayData);
        if (array.pointer != 0)
            pointer = fmt::format("before({}, {}u)", pointer, array.pointer);
    }
    const PointerCall how = pointerCallOf(array);
    std::vector<std::string> arguments;
    if (isGeneric)
        arguments.push_back(to_string(array.index));
    if (how.takesSize)
        arguments.push_back(array.size == GL_BGRA ? "GL_BGRA" : to_string(array.size));
    if (how.id != Id::glEdgeFlagPointer)
        arguments.push_back(enumName(array.type));
    if (how.id == Id::glVertexAttribPointer)
        arguments.emplace_back(array.conversion == Conversion::Normalized ? "GL_TRUE" : "GL_FALSE");
    arguments.insert(arguments.end(), {to_string(array.stride), pointer});

    const GLuint unit = bound()[Selector::ClientUnit];
    const bool changesUnit =
        array.array == GL_TEXTURE_COORD_ARRAY && unit != GL_TEXTURE0 + array.index;
    if (changesUnit)
        statement("glClientActiveTexture", {enumName(GL_TEXTURE0 + array.index)});
    const auto [known, isNew] = context().enabledArrays.try_emplace({array.array, array.index});
    if (std::exchange(known->second, array.enabled) != array.enabled || isNew)
        statement(fmt::format("gl{}{}", array.enabled ? "Enable" : "Disable",
                              isGeneric ? "VertexAttribArray" : "ClientState"),
                  {isGeneric ? to_string(array.index) : enumName(array.array)});
    withArrayBuffer(array.buffer, [&] { statement(describe(how.id).name, arguments); });
    if (changesUnit)
        statement("glClientActiveTexture", {enumName(unit)});
}

void CallWriter::paint(Call call) {
    struct Carrier {
        const char* storage;
        const char* transfer;
        const char* kind;
    };
    // By the format of a colour; then for depth, and for stencil.
    constexpr std::array<Carrier, 6> carriers{
        {{"GL_RGBA8", "GL_RGBA, GL_UNSIGNED_BYTE", ""},
         {"GL_RGBA32F", "GL_RGBA, GL_FLOAT", ""},
         {"GL_RGBA32I", "GL_RGBA_INTEGER, GL_INT", "i"},
         {"GL_RGBA32UI", "GL_RGBA_INTEGER, GL_UNSIGNED_INT", "u"},
         {"GL_R32F", "GL_RED, GL_FLOAT", ""},
         {"GL_R8UI", "GL_RED_INTEGER, GL_UNSIGNED_BYTE", "u"}}};
    constexpr std::array points{"GL_COLOR_ATTACHMENT0", "GL_DEPTH_ATTACHMENT",
                                "GL_STENCIL_ATTACHMENT"};
    constexpr std::array aspects{"color", "depth", "stencil"};
    const Arguments arguments = call.arguments();
    const auto nameClass = arguments.at<NameClass>(0);
    const auto aspect = arguments.at<Aspect>(3);
    const auto format = arguments.at<protocol::PixelFormat>(5);
    const auto sample = arguments.at<GLint>(4);
    const Size size{arguments.at<GLsizei>(6), arguments.at<GLsizei>(7)};
    const ByteView pixels = call.block(9).value_or(ByteView());
    const std::size_t pixelSize = transferOf(aspect, format).pixelSize;
    const bool isFlat = pixels.size() == pixelSize;
    if (aspect > Aspect::Stencil || format > protocol::PixelFormat::RgbaUint ||
        (!isFlat && pixels.size() / pixelSize != size.area()))
        throw protocol::WireError("an image has not the size that its call says");
    const bool isWindow = nameClass == NameClass::Surface;
    const bool isTexture = nameClass == NameClass::Texture;
    const std::string name =
        isWindow ? surfaceName(arguments.at(1))
                 : nameOf(isTexture ? nameClass : NameClass::Renderbuffer, arguments.at(1));
    if (isWindow && isFlat && sample < 0 && pixelSize <= 4)
        return m_out.add(fmt::format("while (aside({})) {};", name, clearingOf(aspect, pixels)));
    const Carrier& carrier = carriers.at(aspect == Aspect::Color ? int(format) : 3 + int(aspect));
    const char* point = points.at(std::size_t(aspect));
    m_out.add(fmt::format("while (aside({})) {{", isWindow ? name : "NULL"));
    if (!isWindow)
        statement("    draw_to_image",
                  {point,
                   enumName(isTexture ? object(nameClass, arguments.at(1)).kind : GL_RENDERBUFFER),
                   name, to_string(arguments.at<GLint>(2))});
    statement("    bind_new_texture",
              {carrier.storage, to_string(isFlat ? 1 : size.width),
               to_string(isFlat ? 1 : size.height), carrier.transfer,
               m_out.data(pixels, fmt::format("{}_{}", name, aspects.at(std::size_t(aspect))))});
    statement("    paint", {point, base::cString(carrier.kind), to_string(sample),
                            to_string(size.width), to_string(size.height)});
    m_out.add("}");
}

// Another driver may put a uniform or a block elsewhere.
void CallWriter::findResource(Call call) {
    const Arguments arguments = call.arguments();
    const ObjectKey program = m_draft.keyOf(m_place.context, NameClass::Program, arguments.at(0));
    const GLenum kind = arguments.at(1);
    if (kind == GL_LINK_STATUS) {
        m_positions.erase(m_positions.lower_bound({program, 0, INT32_MIN}),
                          m_positions.upper_bound({program, UINT32_MAX, INT32_MAX}));
        return;
    }
    const std::string owner = nameOf(NameClass::Program, program.name);
    const std::string variable = m_out.newName(owner, call.text(3), arguments.at(2));
    m_out.declare("GLint", m_positions[{program, kind, arguments.at<GLint>(2)}] = variable);
    std::string question = fmt::format("glGetProgramResourceIndex({}, {}", owner, enumName(kind));
    if (kind == GL_UNIFORM || kind == GL_UNIFORM_BLOCK)
        question =
            (kind == GL_UNIFORM ? "glGetUniformLocation(" : "glGetUniformBlockIndex(") + owner;
    m_out.addIfUsed(variable,
                    fmt::format("{} = {}, {});", variable, question, base::cString(call.text(3))));
}

void CallWriter::setCondition(bool passes) {
    if (std::exchange(context().blocked, !passes) == passes)
        statement("set_condition", {passes ? "1" : "0"});
}

void CallWriter::writePseudo(const Draft::Entry& entry) {
    const Call call = entry.call;
    const Arguments arguments = call.arguments();
    const auto lastBlock = [&] {
        return call.block(call.command().parameterCount - 1).value_or(ByteView());
    };
    switch (call.id()) {
    case Id::sfUseContext:
        return use({m_draft.contextOf(arguments.at(0)), arguments.at(1), arguments.at(2)});
    case Id::sfBufferWrite:
        return withArrayBuffer(arguments.at(0), [&] {
            statement("glBufferSubData",
                      {"GL_ARRAY_BUFFER", to_string(arguments.at<GLint64>(1)),
                       to_string(lastBlock().size()), m_out.data(lastBlock(), m_fileName)});
        });
    case Id::sfVertexArray:
        return setVertexArray(entry);
    case Id::sfPaint:
        return paint(call);
    case Id::sfProgramResource:
        return findResource(call);
    case Id::sfCondition:
        return setCondition(arguments.at(0) != 0);
    case Id::sfExternalImage:
        if (lastBlock().size() / 4 != std::size_t(arguments.at(1)) * arguments.at(2))
            throw protocol::WireError("an image has not the size that its call says");
        return statement("show_external", {to_string(arguments.at(1)), to_string(arguments.at(2)),
                                           m_out.data(lastBlock(), m_fileName)});
    case Id::sfMissing:
        return m_out.omit(
            fmt::format("The capture lacks what {} {} held: {}.",
                        gl::nameOf(std::min(arguments.at<NameClass>(0), NameClass::Surface)),
                        arguments.at(1), call.text(2)));
    default:
        return;
    }
}

} // namespace stillframe::gl
