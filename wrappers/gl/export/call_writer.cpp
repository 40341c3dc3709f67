#include "wrappers/gl/export/call_writer.h"

#include "base/c_text.h"
#include "wrappers/gl/calls/sizes.h"
#include "wrappers/gl/export/declarations.h"

#include <cmath>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using Contents = player::CProject::Contents;

constexpr std::size_t mostValuesInLine = 256;

std::string endingOfShader(GLenum type) {
    const std::map<GLenum, const char*> endings{
        {GL_VERTEX_SHADER, "vert"},       {GL_FRAGMENT_SHADER, "frag"},
        {GL_GEOMETRY_SHADER, "geom"},     {GL_COMPUTE_SHADER, "comp"},
        {GL_TESS_CONTROL_SHADER, "tesc"}, {GL_TESS_EVALUATION_SHADER, "tese"}};
    return endings.contains(type) ? endings.at(type) : "glsl";
}

std::string offsetCode(Word offset) {
    return offset == 0 ? "NULL" : fmt::format("(const void *){}", offset);
}

// By name, if the parameter takes enums in whatever type.
std::string settingCode(Call call, const Parameter& parameter, Word word) {
    const double value = wordToNumber(parameter.scalar, word);
    const bool isEnum = value > 0xFF && value <= 0xFFFF && value == std::floor(value) &&
                        holdsEnum(call.arguments().get(Role::Pname));
    return isEnum ? enumName(GLenum(value)) : codeOfValue(parameter, word);
}

bool leavesBinding(Call call) {
    constexpr std::array binders{Id::glBindTexture,     Id::glBindRenderbuffer,
                                 Id::glBindFramebuffer, Id::glBindVertexArray,
                                 Id::glUseProgram,      Id::glBindTransformFeedback,
                                 Id::glBindProgramARB,  Id::glBindProgramPipeline};
    return std::ranges::count(binders, call.id()) != 0 ||
           (call.id() == Id::glBindBuffer && call.arguments().at(0) != GL_ELEMENT_ARRAY_BUFFER);
}

} // namespace

std::string CallWriter::contextName(std::uint32_t id) {
    const auto [known, isNew] = m_natives.try_emplace(id);
    if (isNew)
        m_out.declare("EGLContext", known->second = m_out.newName("context", "", id));
    return id == 0 ? "NULL" : known->second;
}

std::string CallWriter::surfaceName(std::uint32_t id) {
    const auto [known, isNew] = m_natives.try_emplace(id);
    if (isNew)
        m_out.declare("EGLSurface", known->second = m_out.newName("window", "", id));
    return id == 0 ? "NULL" : known->second;
}

void CallWriter::statement(std::string_view function, const std::vector<std::string>& arguments,
                           const std::string& result) {
    m_out.add(fmt::format("{}{}{}({});", result, result.empty() ? "" : " = ", function,
                          fmt::join(arguments, ", ")));
}

void CallWriter::use(Place place) {
    if (std::exchange(m_place, place) != place)
        statement("use", {contextName(place.context), surfaceName(place.drawSurface),
                          surfaceName(place.readSurface)});
}

void CallWriter::beginObject(const ObjectKey& key) {
    m_object = key;
    m_fileName.clear();
    if (key.nameClass == NameClass::None)
        return;
    if (key.nameClass >= NameClass::Surface)
        throw protocol::WireError("an object is of no known kind");
    const std::string label = base::cWords(m_draft.labelOf(key));
    m_fileName = fmt::format("{}_{}", base::cWords(gl::nameOf(key.nameClass)),
                             label.empty() ? std::to_string(key.name) : label);
}

void CallWriter::unbindAll() {
    for (auto& [id, one] : m_contexts) {
        for (const auto& [point, call] : std::exchange(one.bindings, {})) {
            const std::size_t last = call.command().parameterCount - 1;
            if (call.arguments().at(last) == 0)
                continue;
            use({id});
            CallBuffer none;
            none.begin(call.arguments(), CallFlag::Hidden);
            none.setWord(last, 0);
            write({none.last()});
        }
    }
}

CallWriter::Object& CallWriter::object(NameClass nameClass, GLuint name, GLenum shaderType) {
    const ObjectKey key = m_draft.keyOf(m_place.context, nameClass, name);
    Object& found = m_objects[key];
    if (shaderType != 0)
        found.kind = shaderType;
    if (!found.variable.empty())
        return found;
    // A snapshot lends the highest names to the shaders of each link.
    const std::string kind(shaderType != 0 ? "shader" : gl::nameOf(nameClass));
    found.variable = shaderType != 0 && name > INT32_MAX
                         ? m_out.newName("linked_shader", "", (name & 0xFFFF) + 1)
                         : m_out.newName(kind, m_draft.labelOf(key), name);
    m_out.declare("GLuint", found.variable);
    return found;
}

// One that the capture has not made is generated now.
std::string CallWriter::nameOf(NameClass nameClass, GLuint name) {
    if (name == 0 || nameClass == NameClass::List || nameClass == NameClass::None)
        return std::to_string(name);
    Object& one = object(nameClass, name);
    if (const std::optional<Id> generator = generatorOf(nameClass);
        generator && !std::exchange(one.exists, true))
        statement(describe(*generator).name, {"1", '&' + one.variable});
    return one.variable;
}

std::string CallWriter::valueOf(Call call, std::size_t parameter) {
    const Parameter& about = call.command().parameters()[parameter];
    const Word word = call.arguments().words[parameter];
    if (about.nameClass != NameClass::None)
        return nameOf(nameClassOf(call.arguments(), parameter), word);
    if (about.role == Role::Location || about.role == Role::BlockIndex) {
        GLenum kind = about.role == Role::Location ? GL_UNIFORM : GL_UNIFORM_BLOCK;
        if (call.id() == Id::glShaderStorageBlockBinding)
            kind = GL_SHADER_STORAGE_BLOCK;
        const ObjectKey program =
            m_draft.keyOf(m_place.context, NameClass::Program, bound().programOf(call));
        if (const auto found = m_positions.find({program, kind, GLint(word)});
            found != m_positions.end())
            return found->second;
    }
    if (about.scalar == Scalar::U64 && m_handles.contains(word))
        return m_handles[word];
    return about.role == Role::Setting ? settingCode(call, about, word) : codeOfValue(about, word);
}

std::string CallWriter::listOf(Call call, std::size_t parameter, ByteView block) {
    Parameter about = call.command().parameters()[parameter];
    if (about.data == Data::Indices || about.data == Data::ListNames) {
        const std::map<GLenum, Scalar> scalars{{GL_UNSIGNED_BYTE, Scalar::U8},
                                               {GL_UNSIGNED_SHORT, Scalar::U16},
                                               {GL_UNSIGNED_INT, Scalar::U32}};
        const auto found = scalars.find(call.arguments().get(Role::Type));
        about.scalar = found != scalars.end() ? found->second : Scalar::Void;
    }
    const std::size_t count = block.size() / sizeOf(about.scalar);
    if (about.scalar == Scalar::Void || about.scalar == Scalar::Char || count == 0 ||
        (count > mostValuesInLine && about.nameClass == NameClass::None))
        return m_out.data(block, m_fileName,
                          about.data == Data::Counted ? Contents::Any : Contents::Texels);
    std::vector<std::string> items;
    for (std::size_t at = 0; at < count; ++at) {
        const Word word = loadWord(about.scalar, block.data(), at);
        // Its bits may be an integer's.
        if (about.scalar == Scalar::Float && std::isnan(fromWord<float>(word)))
            return m_out.data(block, m_fileName);
        if (about.nameClass != NameClass::None && call.command().action == Action::Delete)
            items.push_back(object(about.nameClass, word).exists ? nameOf(about.nameClass, word)
                                                                 : "0");
        else if (about.nameClass != NameClass::None)
            items.push_back(nameOf(nameClassOf(call.arguments(), parameter), word));
        else if (about.scalar == Scalar::U64 && m_handles.contains(word))
            items.push_back(m_handles[word]);
        else
            items.push_back(about.data == Data::ByPname && count == 1
                                ? settingCode(call, about, word)
                                : codeOfValue(about, word));
    }
    return fmt::format("(const {}[]){{{}}}", cTypeOf(about.scalar), fmt::join(items, ", "));
}

std::string CallWriter::shaderOf(Call call, const std::string& source) {
    const bool namesShader = isCommand(call, Id::glShaderSource);
    const GLuint first = call.arguments().at(0);
    const GLenum type = namesShader ? object(NameClass::Program, first).kind : first;
    std::string stem = m_fileName;
    if (namesShader && first <= INT32_MAX)
        stem = object(NameClass::Program, first).variable;
    return player::CProject::loaded(m_out.addFile(
        "shaders/" + (stem.empty() ? "program" : stem),
        call.command().find(Data::Strings) ? endingOfShader(type) : "arb", bytesOf(source)));
}

std::string CallWriter::indexListsOf(Call call, ByteView block) {
    const std::size_t draws = std::max(call.arguments().get<GLsizei>(Role::Count), 0);
    const ByteView counts =
        call.block(call.command().find(Role::Counts).value_or(0)).value_or(ByteView());
    if (block.size() < draws * sizeof(Word) || counts.size() < draws * sizeof(GLsizei))
        throw protocol::WireError("a draw has less data than its arguments say");
    const ByteView indices = block.subspan(draws * sizeof(Word));
    std::vector<std::string> items;
    for (std::size_t draw = 0; draw < draws; ++draw) {
        const Word offset = loadWord(Scalar::U64, block.data(), draw);
        const ByteView rest = indices.subspan(std::min<Word>(offset, indices.size()));
        const Word size =
            loadWord(Scalar::U32, counts.data(), draw) * typeSize(call.arguments().get(Role::Type));
        items.push_back(indices.empty()
                            ? offsetCode(offset)
                            : m_out.data(rest.first(std::min<Word>(size, rest.size()))));
    }
    return items.empty() ? "NULL" : fmt::format("(const void *[]){{{}}}", fmt::join(items, ", "));
}

std::string CallWriter::blockOf(Call call, std::size_t parameter, ByteView block) {
    if (block.size() < inputSize(call.arguments(), parameter).value_or(0))
        throw protocol::WireError("a call has less data than its arguments say");
    const Data kind = call.command().parameters()[parameter].data;
    if (const std::optional<std::string> source = shaderSourceOf(call))
        return kind == Data::Strings ? "(const char *[]){" + shaderOf(call, *source) + '}'
                                     : shaderOf(call, *source);
    if (kind == Data::String)
        return base::cString(call.text(parameter));
    if (kind == Data::IndexLists)
        return indexListsOf(call, block);
    if (kind != Data::Strings)
        return listOf(call, parameter, block);
    std::vector<std::string> texts;
    for (std::size_t at = 0; at < block.size(); at += std::strlen(&call.text(parameter)[at]) + 1)
        texts.push_back(base::cString(&call.text(parameter)[at]));
    return texts.empty() ? "NULL" : fmt::format("(const char *[]){{{}}}", fmt::join(texts, ", "));
}

// Empty if it points to memory that only the program had.
std::optional<std::vector<std::string>> CallWriter::argumentsOf(Call call) {
    std::vector<std::string> arguments;
    for (const Parameter& parameter : call.command().parameters()) {
        const std::size_t at = arguments.size();
        const Word word = call.arguments().words[at];
        if (parameter.data == Data::Value) {
            arguments.push_back(valueOf(call, at));
        } else if (parameter.data == Data::NewNames || parameter.data == Data::StringLengths) {
            arguments.emplace_back("NULL");
        } else if (const std::optional<ByteView> block = call.block(at)) {
            arguments.push_back(blockOf(call, at, *block));
        } else {
            bool isOffset = word == 0 || call.command().action == Action::ResultBuffer ||
                            parameter.data == Data::Indices || parameter.data == Data::Indirect;
            if (parameter.data == Data::PackOutput)
                isOffset = bound().buffer(GL_PIXEL_PACK_BUFFER) != 0;
            else if (parameter.data == Data::VertexPointer)
                isOffset =
                    call.command().find(NameClass::Buffer) || bound().buffer(GL_ARRAY_BUFFER) != 0;
            else if (parameter.data >= Data::PixelMap && parameter.data <= Data::Compressed)
                isOffset |= bound().buffer(GL_PIXEL_UNPACK_BUFFER) != 0;
            // The draws bring their own arrays, but this call also switches them on and off.
            if (!isOffset && call.id() != Id::glInterleavedArrays)
                return std::nullopt;
            arguments.push_back(offsetCode(isOffset ? word : 0));
        }
    }
    return arguments;
}

void CallWriter::writeOrdinary(Call call) {
    const Command& command = call.command();
    const bool makesShader =
        isCommand(call, Id::glCreateShader) || call.id() == Id::glCreateShaderObjectARB;
    std::string result;
    if (command.result().nameClass == NameClass::Program)
        result = object(NameClass::Program, call.arguments().result(),
                        makesShader ? call.arguments().at(0) : 0)
                     .variable;
    std::optional<std::vector<std::string>> arguments = argumentsOf(call);
    if (!arguments) {
        if (!command.find(Data::VertexPointer) && !command.find(Data::PackOutput))
            m_out.omit(fmt::format("{} passes memory whose size is not known.", command.name));
        return;
    }
    if (const auto count = command.find(Role::Count); count && shaderSourceOf(call))
        (*arguments)[*count] = "1";
    if (!writeAdapted(call, *arguments))
        statement(command.name, *arguments, result);
    if (command.action == Action::Delete)
        forEachName(call, [&](NameClass nameClass, GLuint name) {
            object(nameClass, name).exists = false;
        });
    if (call.id() == Id::glBindTexture)
        object(NameClass::Texture, call.arguments().at(1)).kind = call.arguments().at(0);
}

void CallWriter::write(const Draft::Entry& entry) {
    const Call call = entry.call;
    const Command& command = call.command();
    if (const auto text = command.find(Data::String); isMarker(call) && text)
        m_out.comment(call.text(*text));
    if (!isReplayed(call))
        return;
    if (command.has(Trait::Pseudo))
        return writePseudo(entry);
    Context& now = context();
    const bool isBinding =
        m_object.nameClass != NameClass::None && !now.inList && leavesBinding(call);
    if (isBinding) {
        const std::pair point(call.id(), call.arguments().get(Role::Target));
        const auto known = now.bindings.find(point);
        if (known != now.bindings.end() && std::ranges::equal(known->second.bytes(), call.bytes()))
            return;
        now.bindings.insert_or_assign(point, call);
    }
    if (!followPixelStore(call))
        writeOrdinary(call);
    if (command.has(Trait::ArrayState) && !command.find(Data::VertexPointer))
        now.enabledArrays.clear();
    if (call.id() == Id::glInterleavedArrays)
        now.enabledArrays.clear();
    if (!now.compilesOnly || command.has(Trait::Immediate))
        now.bound.follow(call);
    if (command.action == Action::NewList || command.action == Action::EndList) {
        now.inList = command.action == Action::NewList;
        now.compilesOnly = now.inList && call.arguments().at(1) == GL_COMPILE;
    }
}

} // namespace stillframe::gl
