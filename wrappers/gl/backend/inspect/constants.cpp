#include "wrappers/gl/backend/inspect/constants.h"

#include "wrappers/gl/backend/inspect/bindings.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <sstream>

namespace stillframe::gl {
namespace {

using protocol::Property;
using protocol::Section;

constexpr GLint64 shownElements = 256;

// Where the elements of a member lie in its block.
struct Member {
    std::string name;
    GLenum type = 0;
    GLint size = 1; // 0 for an array as long as the buffer allows
    GLint offset = 0;
    GLint arrayStride = 0;
    GLint matrixStride = 0;
    bool rowMajor = false;
    // A storage block lists only the first element of an array of structures.
    GLint outerSize = 1;
    GLint outerStride = 0;
};

std::string scalarText(const UniformType& type, const std::uint8_t* bytes) {
    const Word word = loadWord(type.scalar, bytes, 0);
    if (type.name[0] == 'b')
        return word != 0 ? "true" : "false";
    return valueText({.scalar = type.scalar}, word);
}

std::string elementText(const UniformType& type, ByteView bytes, std::size_t offset,
                        std::size_t columnStride, std::size_t rowStride) {
    std::string text;
    for (int column = 0; column < type.columns; ++column) {
        for (int row = 0; row < type.rows; ++row) {
            const std::size_t at = offset + column * columnStride + row * rowStride;
            if (at + sizeOf(type.scalar) > bytes.size())
                return "(outside the bound buffer)";
            text += (text.empty() ? "" : ", ") + scalarText(type, &bytes[at]);
        }
    }
    return text;
}

std::vector<Member> uniformMembers(GLuint program, const std::vector<Uniform>& uniforms,
                                   GLuint block) {
    std::vector<Member> members;
    for (const Uniform& uniform : uniforms) {
        const auto get = [&](GLenum pname) {
            return query(glGetActiveUniformsiv, program, 1, &uniform.index, pname);
        };
        if (get(GL_UNIFORM_BLOCK_INDEX) == GLint(block))
            members.push_back({uniform.elementName(0), uniform.type, uniform.size,
                               get(GL_UNIFORM_OFFSET), get(GL_UNIFORM_ARRAY_STRIDE),
                               get(GL_UNIFORM_MATRIX_STRIDE), get(GL_UNIFORM_IS_ROW_MAJOR) != 0});
    }
    return members;
}

std::vector<Member> storageMembers(GLuint program, GLuint block) {
    constexpr GLenum kind = GL_BUFFER_VARIABLE;
    const GLint longest = query(glGetProgramInterfaceiv, program, kind, GL_MAX_NAME_LENGTH);
    std::vector<Member> members;
    for (GLint index = query(glGetProgramInterfaceiv, program, kind, GL_ACTIVE_RESOURCES);
         index-- > 0;) {
        const auto get = [&](GLenum name) { return resourceProperty(program, kind, index, name); };
        if (get(GL_BLOCK_INDEX) == GLint(block))
            members.push_back({queryText(longest, glGetProgramResourceName, program, kind, index),
                               GLenum(get(GL_TYPE)), get(GL_ARRAY_SIZE), get(GL_OFFSET),
                               get(GL_ARRAY_STRIDE), get(GL_MATRIX_STRIDE),
                               get(GL_IS_ROW_MAJOR) != 0, get(GL_TOP_LEVEL_ARRAY_SIZE),
                               get(GL_TOP_LEVEL_ARRAY_STRIDE)});
    }
    return members;
}

// The blocks of an array share their members, which GL lists for one of them only.
std::vector<Member> membersOf(GLuint program, const std::vector<Uniform>& uniforms,
                              const std::vector<InterfaceBlock>& blocks,
                              const InterfaceBlock& block) {
    const auto stem = [](const std::string& name) { return name.substr(0, name.find('[')); };
    for (const InterfaceBlock& other : blocks) {
        const bool sibling = !block.name.empty() && stem(other.name) == stem(block.name);
        if (other.kind != block.kind || (other.index != block.index && !sibling))
            continue;
        std::vector<Member> members = block.kind == GL_UNIFORM_BLOCK
                                          ? uniformMembers(program, uniforms, other.index)
                                          : storageMembers(program, other.index);
        if (!members.empty())
            return members;
    }
    return {};
}

class BlockReader {
public:
    BlockReader(const Features& features, const InterfaceBlock& block)
        : m_features(features), m_group(blockName(block)),
          m_range(boundRange(features, blockTarget(block), block.binding)) {
        if (m_range.buffer == 0 || !glIsBuffer(m_range.buffer))
            return;
        const ScopedBuffer bound(GL_ARRAY_BUFFER, m_range.buffer);
        m_size =
            std::min(m_range.size, boundBufferSize(features, GL_ARRAY_BUFFER) - m_range.offset);
    }

    void add(const Member& member) {
        const std::size_t bracket = member.name.find("[0]");
        if (member.outerStride == 0 || bracket == std::string::npos ||
            bracket + 3 == member.name.size())
            return addElements(member);
        forEach(member, member.outerSize, member.outerStride, [&](GLint64 element) {
            Member one = member;
            one.name.replace(bracket + 1, 1, std::to_string(element));
            one.offset += element * member.outerStride;
            addElements(one);
        });
    }

    // In the order of their offsets.
    void moveTo(std::vector<Property>& all) {
        for (auto& [offset, property] : m_properties)
            all.push_back(std::move(property));
    }

private:
    void forEach(const Member& member, GLint64 size, GLint stride, auto visit) {
        if (size == 0)
            size = std::max<GLint64>((m_size - member.offset + stride - 1) / stride, 1);
        for (GLint64 element = 0; element < std::min(size, shownElements); ++element)
            visit(element);
        if (size > shownElements)
            m_properties.insert({member.offset + shownElements * stride,
                                 {Section::Constants, m_group, member.name + "...",
                                  fmt::format("({} more elements: FD/Buffer.xml shows them)",
                                              size - shownElements)}});
    }

    void addElements(const Member& member) {
        if (member.arrayStride == 0 || !member.name.ends_with("[0]"))
            return addValue(member, member.name, member.offset);
        const std::string stem = member.name.substr(0, member.name.size() - 3);
        forEach(member, member.size, member.arrayStride, [&](GLint64 element) {
            addValue(member, fmt::format("{}[{}]", stem, element),
                     member.offset + element * member.arrayStride);
        });
    }

    void addValue(const Member& member, const std::string& name, GLint64 offset) {
        const UniformType& type = uniformType(member.type);
        const std::size_t scalar = sizeOf(type.scalar);
        const bool byRows = member.rowMajor && type.columns > 1;
        const GLint64 extent = std::max<GLint64>(member.matrixStride, 4 * scalar) * 4;
        Bytes bytes(std::clamp<GLint64>(m_size - offset, 0, extent));
        const std::string value =
            m_range.buffer == 0 ? "(no buffer is bound)"
            : !readBuffer(m_features, m_range.buffer, m_range.offset + offset, bytes)
                ? "(the buffer cannot be read)"
                : elementText(type, bytes, 0, byRows ? scalar : member.matrixStride,
                              byRows ? member.matrixStride : scalar);
        m_properties.insert(
            {offset,
             {Section::Constants, m_group, name.empty() ? fmt::format("offset{}", offset) : name,
              value, type.name}});
    }

    const Features& m_features;
    std::string m_group;
    BufferRange m_range;
    GLint64 m_size = 0;
    std::multimap<GLint64, Property> m_properties;
};

void addAssemblyParameters(std::vector<Property>& all, GLenum target) {
    const auto add = [&](const char* kind, GLenum limit, auto getter) {
        for (GLint index = 0, count = query(glGetProgramivARB, target, limit); index < count;
             ++index) {
            std::array<GLfloat, 4> value{};
            getter(target, index, value.data());
            if (value != decltype(value){})
                all.push_back({Section::Constants, "", fmt::format("program.{}[{}]", kind, index),
                               fmt::format("{}", fmt::join(value, ", ")), "vec4"});
        }
    };
    add("local", GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB, glGetProgramLocalParameterfvARB);
    add("env", GL_MAX_PROGRAM_ENV_PARAMETERS_ARB, glGetProgramEnvParameterfvARB);
}

void addSubroutines(std::vector<Property>& all, const Features& features,
                    const StageProgram& stage) {
    if (!features.since(40, never, "GL_ARB_shader_subroutine"))
        return;
    constexpr GLint longest = 1024;
    const GLuint count =
        query(glGetProgramStageiv, stage.program, stage.type, GL_ACTIVE_SUBROUTINE_UNIFORMS);
    for (GLuint index = 0; index < count; ++index) {
        const std::string name =
            queryText(longest, glGetActiveSubroutineUniformName, stage.program, stage.type, index);
        const GLint first = glGetSubroutineUniformLocation(stage.program, stage.type, name.c_str());
        const GLint size = query(glGetActiveSubroutineUniformiv, stage.program, stage.type, index,
                                 GL_UNIFORM_SIZE);
        for (GLint element = 0; element < size; ++element)
            all.push_back(
                {Section::Constants, "",
                 size == 1 ? name : fmt::format("{}[{}]", name.substr(0, name.find('[')), element),
                 queryText(longest, glGetActiveSubroutineName, stage.program, stage.type,
                           query<GLuint>(glGetUniformSubroutineuiv, stage.type, first + element)),
                 "subroutine"});
    }
}

} // namespace

std::string glslTypeName(GLenum type) {
    if (uniformType(type).type == type)
        return uniformType(type).name;
    constexpr std::pair<std::string_view, std::string_view> words[] = {{"UNSIGNED", "u"},
                                                                       {"SAMPLER", "sampler"},
                                                                       {"IMAGE", "image"},
                                                                       {"1D", "1D"},
                                                                       {"2D", "2D"},
                                                                       {"3D", "3D"},
                                                                       {"CUBE", "Cube"},
                                                                       {"RECT", "Rect"},
                                                                       {"BUFFER", "Buffer"},
                                                                       {"ARRAY", "Array"},
                                                                       {"MULTISAMPLE", "MS"},
                                                                       {"SHADOW", "Shadow"},
                                                                       {"EXTERNAL", "ExternalOES"}};
    const std::string name = enumName(type);
    std::string text = name.starts_with("GL_INT_") ? "i" : "";
    std::istringstream parts(name);
    for (std::string part; getline(parts, part, '_');)
        for (const auto& [word, spelling] : words)
            if (part == word)
                text += spelling;
    return text.size() > 1 ? text : name;
}

std::string uniformName(const Uniform& uniform, std::size_t element) {
    return uniform.name.empty() ? fmt::format("location{}", uniform.locations.at(element))
                                : uniform.elementName(element);
}

std::string blockName(const InterfaceBlock& block) {
    if (!block.name.empty())
        return block.name;
    return fmt::format("{}{}", block.kind == GL_UNIFORM_BLOCK ? "uniforms" : "storage",
                       block.index);
}

GLenum blockTarget(const InterfaceBlock& block) {
    return block.kind == GL_UNIFORM_BLOCK ? GL_UNIFORM_BUFFER : GL_SHADER_STORAGE_BUFFER;
}

void addConstants(std::vector<Property>& all, Replayer& replayer, const StageProgram& stage) {
    if (stage.assembly != 0)
        addAssemblyParameters(all, stage.assembly);
    if (stage.program == 0)
        return;
    const Features& features = replayer.device().features();
    std::vector<Uniform> uniforms = readUniforms(features, stage.program);
    // Each driver has an order of its own.
    std::ranges::stable_sort(uniforms, {}, &Uniform::name);
    for (const Uniform& uniform : uniforms) {
        if (uniform.locations.empty() || !stage.uses(features, GL_UNIFORM, uniform.index))
            continue;
        const UniformType& type = uniformType(uniform.type);
        const Bytes value = readUniformValue(stage.program, uniform);
        const std::size_t scalar = sizeOf(type.scalar);
        for (std::size_t element = 0; element < uniform.locations.size(); ++element)
            all.push_back(
                {Section::Constants, "", uniformName(uniform, element),
                 elementText(type, value, element * type.byteSize(), scalar * type.rows, scalar),
                 glslTypeName(uniform.type)});
    }
    addSubroutines(all, features, stage);
    const std::vector<InterfaceBlock> blocks = readBlocks(features, stage.program);
    for (const InterfaceBlock& block : blocks) {
        if (!stage.uses(features, block.kind, block.index))
            continue;
        BlockReader reader(features, block);
        for (const Member& member : membersOf(stage.program, uniforms, blocks, block))
            reader.add(member);
        reader.moveTo(all);
    }
    clearErrors();
}

} // namespace stillframe::gl
