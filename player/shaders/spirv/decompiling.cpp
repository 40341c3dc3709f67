// SPIRV-Cross has a header of its own for SPIR-V's names, which cannot be beside the other.
#include "player/shaders/spirv/decompiling.h"

#include <spirv_cross/spirv_glsl.hpp>

namespace stillframe::spirv {

std::string decompile(const std::vector<std::uint32_t>& words, std::uint32_t model,
                      const std::string& entry) try {
    spirv_cross::CompilerGLSL compiler(words);
    compiler.set_entry_point(entry, spv::ExecutionModel(model));
    spirv_cross::CompilerGLSL::Options options;
    options.version = 460;
    options.vulkan_semantics = true;
    compiler.set_common_options(options);
    return compiler.compile();
} catch (const spirv_cross::CompilerError&) {
    return {};
}

std::string decompileForOpenGl(const OpenGlShader& shader, std::uint32_t model) try {
    spirv_cross::CompilerGLSL compiler(shader.words);
    compiler.set_entry_point(shader.entry, spv::ExecutionModel(model));
    for (const auto& one : compiler.get_specialization_constants())
        if (const auto given = shader.constants.find(one.constant_id);
            given != shader.constants.end())
            compiler.get_constant(one.id).m.c[0].r[0].u32 = given->second;
    // GLSL links by name. So the stages must agree on what has one location, and on nothing else.
    for (const spirv_cross::ID id : compiler.get_active_interface_variables()) {
        const spv::StorageClass storage = compiler.get_storage_class(id);
        const spirv_cross::ID type = compiler.get_type_from_variable(id).self;
        const std::string own = std::to_string(model) + '_' + std::to_string(id);
        if (storage == spv::StorageClassInput || storage == spv::StorageClassOutput)
            continue;
        if (compiler.has_decoration(id, spv::DecorationLocation)) {
            if (compiler.get_name(id).empty())
                compiler.set_name(id, "uniform" + std::to_string(compiler.get_decoration(
                                                      id, spv::DecorationLocation)));
        } else if (storage == spv::StorageClassUniformConstant && compiler.get_name(id).empty()) {
            compiler.set_name(id, "resource" + own);
        } else if (compiler.get_name(type).empty()) {
            compiler.set_name(type, "Block" + own);
        }
    }
    spirv_cross::CompilerGLSL::Options options;
    options.version = 450;
    compiler.set_common_options(options);
    return compiler.compile();
} catch (const spirv_cross::CompilerError&) {
    return {};
}

} // namespace stillframe::spirv
