// The textures, images and buffers that one shader stage uses.
#include "wrappers/gl/backend/inspect/bindings.h"
#include "wrappers/gl/backend/inspect/constants.h"
#include "wrappers/gl/state/uniforms.h"

#include <algorithm>
#include <fmt/format.h>
#include <regex>

namespace stillframe::gl {
namespace {

// By words of GLSL's types and of ARB programs; the first that fits counts.
constexpr std::pair<std::string_view, GLenum> shapes[] = {
    {"External", GL_TEXTURE_EXTERNAL_OES},
    {"2DMSArray", GL_TEXTURE_2D_MULTISAMPLE_ARRAY},
    {"2DMS", GL_TEXTURE_2D_MULTISAMPLE},
    {"CubeArray", GL_TEXTURE_CUBE_MAP_ARRAY},
    {"Cube", GL_TEXTURE_CUBE_MAP},
    {"CUBE", GL_TEXTURE_CUBE_MAP},
    {"Rect", GL_TEXTURE_RECTANGLE},
    {"RECT", GL_TEXTURE_RECTANGLE},
    {"Buffer", GL_TEXTURE_BUFFER},
    {"1DArray", GL_TEXTURE_1D_ARRAY},
    {"2DArray", GL_TEXTURE_2D_ARRAY},
    {"ARRAY1D", GL_TEXTURE_1D_ARRAY},
    {"ARRAY2D", GL_TEXTURE_2D_ARRAY},
    {"1D", GL_TEXTURE_1D},
    {"3D", GL_TEXTURE_3D},
};

GLenum targetOf(std::string_view type) {
    for (const auto& [word, target] : shapes)
        if (type.find(word) != std::string::npos)
            return target;
    return GL_TEXTURE_2D;
}

GLbitfield barrierOfBlocks(GLenum target) {
    if (target == GL_UNIFORM_BUFFER)
        return GL_UNIFORM_BARRIER_BIT;
    return target == GL_SHADER_STORAGE_BUFFER ? GL_SHADER_STORAGE_BARRIER_BIT
                                              : GL_ATOMIC_COUNTER_BARRIER_BIT;
}

class StageBindings {
public:
    StageBindings(std::vector<Binding>& all, Replayer& replayer, const StageProgram& stage)
        : m_all(all), m_replayer(replayer), m_features(replayer.device().features()),
          m_stage(stage) {}

    void addFixedFunction() {
        for (GLint unit = 0, count = getInteger(GL_MAX_TEXTURE_UNITS); unit < count; ++unit) {
            glActiveTexture(GL_TEXTURE0 + unit);
            // In the order of their precedence.
            constexpr GLenum targets[] = {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D, GL_TEXTURE_RECTANGLE,
                                          GL_TEXTURE_2D, GL_TEXTURE_1D};
            const auto* enabled = std::ranges::find_if(
                targets, [](GLenum target) { return glIsEnabled(target) != GL_FALSE; });
            if (enabled != std::end(targets))
                addSampled(fmt::format("unit{}", unit), unit, *enabled);
        }
    }

    void addAssembly() {
        static const std::regex use(R"(#.*|,\s*texture\s*(?:\[\s*(\d{1,3})\s*\])?\s*,\s*(\w+))");
        const std::string source = assemblySource(m_stage.assembly);
        std::map<GLuint, GLenum> units;
        for (std::sregex_iterator at(source.begin(), source.end(), use), end; at != end; ++at)
            if ((*at)[2].matched)
                units[(*at)[1].matched ? std::stoi((*at)[1]) : 0] = targetOf((*at)[2].str());
        for (const auto& [unit, target] : units)
            addSampled(fmt::format("unit{}", unit), unit, target);
    }

    void addUniforms() {
        for (const Uniform& uniform : readUniforms(m_features, m_stage.program)) {
            if (uniformType(uniform.type).type == uniform.type ||
                !m_stage.uses(m_features, GL_UNIFORM, uniform.index))
                continue;
            const std::string type = glslTypeName(uniform.type);
            for (std::size_t element = 0; element < uniform.locations.size(); ++element) {
                const GLuint unit =
                    query(glGetUniformiv, m_stage.program, uniform.locations[element]);
                const std::string name = uniformName(uniform, element);
                if (const GLuint texture = m_replayer.executor().bindless().textureOf(
                        m_stage.program, uniform.locations[element]))
                    m_all.push_back({m_stage.stage, name,
                                     m_replayer.names().keyOf(NameClass::Texture, texture), true});
                else if (type.find("sampler") != std::string::npos)
                    addSampled(name, unit, targetOf(type));
                else if (type.find("image") != std::string::npos)
                    addImage(name, unit, targetOf(type));
            }
        }
    }

    void addBlocks() {
        for (const InterfaceBlock& block : readBlocks(m_features, m_stage.program)) {
            if (!m_stage.uses(m_features, block.kind, block.index))
                continue;
            const bool storage = block.kind == GL_SHADER_STORAGE_BLOCK;
            Binding& binding = addRange(blockName(block), blockTarget(block), block.binding);
            binding.reads = !storage || !isDeclared("writeonly", block.name);
            binding.writes = storage && !isDeclared("readonly", block.name);
        }
        if (!m_features.since(43, 31))
            return;
        constexpr GLenum counters = GL_ATOMIC_COUNTER_BUFFER;
        const GLuint program = m_stage.program;
        const GLuint count = query(glGetProgramInterfaceiv, program, counters, GL_ACTIVE_RESOURCES);
        for (GLuint index = 0; index < count; ++index) {
            const GLuint binding = resourceProperty(program, counters, index, GL_BUFFER_BINDING);
            if (m_stage.uses(m_features, counters, index))
                addRange(fmt::format("counters{}", binding), counters, binding).writes = true;
        }
    }

private:
    Binding& addRange(std::string slot, GLenum target, GLuint index) {
        const BufferRange range = boundRange(m_features, target, index);
        Binding& binding =
            addBuffer(m_all, m_replayer, m_stage.stage, std::move(slot), range.buffer);
        binding.part = {.offset = range.offset, .size = range.size};
        binding.barrier = barrierOfBlocks(target);
        binding.role = player::Binding::Role::ConstantBlock;
        return binding.with("target", enumName(target))
            .with("binding", index)
            .with("offset", range.offset)
            .with("size", range.size);
    }

    // GL does not tell a block's qualifiers; they stand between the last declaration and its name.
    bool isDeclared(std::string_view qualifier, const std::string& block) const {
        const std::regex opening(R"(\b)" + block.substr(0, block.find('[')) + R"(\s*\{)");
        for (const LinkedShader& shader :
             m_replayer.executor().programs().linked(m_stage.program).shaders) {
            std::smatch match;
            if (shader.type != m_stage.type || !std::regex_search(shader.source, match, opening))
                continue;
            const std::string before = match.prefix();
            return before.find(qualifier, before.find_last_of(";}") + 1) != std::string::npos;
        }
        return false;
    }

    Binding& addTexture(const std::string& slot, GLuint unit, GLuint texture) {
        Binding& binding = m_all.emplace_back(Binding{m_stage.stage, slot, std::nullopt, true});
        if (texture != 0)
            binding.resource = keyOfOurs(m_replayer, NameClass::Texture, texture);
        binding.unit = unit;
        return binding.with("unit", unit);
    }

    // A buffer texture only shows a buffer, which is used in the same way.
    void addStore(GLuint texture) {
        const Binding shown = m_all.back();
        const GLuint before = boundTexture(GL_TEXTURE_BUFFER);
        glBindTexture(GL_TEXTURE_BUFFER, texture);
        const GLuint buffer = query(glGetTexLevelParameteriv, GL_TEXTURE_BUFFER, 0,
                                    GL_TEXTURE_BUFFER_DATA_STORE_BINDING);
        glBindTexture(GL_TEXTURE_BUFFER, before);
        Binding& store = addBuffer(m_all, m_replayer, m_stage.stage, shown.slot + ".store", buffer);
        store.reads = shown.reads;
        store.writes = shown.writes;
        store.barrier = shown.barrier;
    }

    void addSampled(const std::string& slot, GLuint unit, GLenum target) {
        glActiveTexture(GL_TEXTURE0 + unit);
        const GLuint texture = boundTexture(target);
        Binding& binding = addTexture(slot, unit, texture).with("target", enumName(target));
        binding.target = target;
        binding.barrier = GL_TEXTURE_FETCH_BARRIER_BIT;
        if (texture == 0 && target == GL_TEXTURE_2D &&
            query(glGetTexLevelParameteriv, target, 0, GL_TEXTURE_WIDTH) != 0)
            binding.resource = keyOfOurs(m_replayer, NameClass::Texture, 0);
        if (target == GL_TEXTURE_BUFFER)
            addStore(texture);
    }

    void addImage(const std::string& slot, GLuint unit, GLenum target) {
        const auto get = [&](GLenum pname) { return getInteger(pname, unit); };
        const GLenum access = get(GL_IMAGE_BINDING_ACCESS);
        Binding& binding = addTexture(slot, unit, get(GL_IMAGE_BINDING_NAME))
                               .with("imageFormat", enumName(get(GL_IMAGE_BINDING_FORMAT)))
                               .with("mip", get(GL_IMAGE_BINDING_LEVEL))
                               .with("layer", get(GL_IMAGE_BINDING_LAYERED) != 0
                                                  ? "all"
                                                  : std::to_string(get(GL_IMAGE_BINDING_LAYER)));
        binding.part.level = get(GL_IMAGE_BINDING_LEVEL);
        if (get(GL_IMAGE_BINDING_LAYERED) == 0)
            binding.part.layer = get(GL_IMAGE_BINDING_LAYER);
        binding.barrier = GL_SHADER_IMAGE_ACCESS_BARRIER_BIT;
        binding.reads = access != GL_WRITE_ONLY;
        binding.writes = access != GL_READ_ONLY;
        if (target == GL_TEXTURE_BUFFER)
            addStore(get(GL_IMAGE_BINDING_NAME));
    }

    std::vector<Binding>& m_all;
    Replayer& m_replayer;
    const Features& m_features;
    const StageProgram& m_stage;
};

} // namespace

void addShaderBindings(std::vector<Binding>& all, Replayer& replayer, const StageProgram& stage) {
    const GLint active = getInteger(GL_ACTIVE_TEXTURE);
    const ScopeExit reactivate([&] { glActiveTexture(active); });
    StageBindings bindings(all, replayer, stage);
    const auto addProgram = [&](NameClass nameClass, GLuint ours) {
        all.push_back({stage.stage, "program", keyOfOurs(replayer, nameClass, ours), true, false,
                       Binding::Kind::Program});
    };
    if (stage.program != 0) {
        addProgram(NameClass::Program, stage.program);
        bindings.addUniforms();
        bindings.addBlocks();
    } else if (stage.assembly != 0) {
        addProgram(NameClass::AssemblyProgram,
                   query(glGetProgramivARB, stage.assembly, GL_PROGRAM_BINDING_ARB));
        bindings.addAssembly();
    } else if (stage.stage == protocol::StageId::PS) {
        bindings.addFixedFunction();
    }
}

} // namespace stillframe::gl
