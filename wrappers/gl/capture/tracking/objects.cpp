#include "wrappers/gl/capture/tracking/objects.h"

#include "wrappers/gl/capture/encoder.h"
#include "wrappers/gl/capture/tracking/egl_images.h"
#include "wrappers/gl/state/uniforms.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

std::array<std::atomic<bool>, commandCount> uncovered;

// Each object name among the arguments and the result.
void forEachName(Arguments call, auto visit) {
    const Command& command = call.command();
    for (std::size_t index = 0; index <= command.parameterCount; ++index) {
        const Parameter& parameter = command.parameters().data()[index];
        if (parameter.nameClass == NameClass::None)
            continue;
        if (parameter.data == Data::Value)
            visit(parameter.nameClass, call.at(index));
        else if (const auto* names = call.at<const GLuint*>(index))
            for (GLsizei at = 0; at < call.get<GLsizei>(Role::Count); ++at)
                visit(parameter.nameClass, names[at]);
    }
}

Bytes encoded(Context& context, Arguments call) {
    CallBuffer buffer;
    encodeCall(buffer, &context, call, Encoding::Frame, CallFlag::Hidden);
    return buffer.take();
}

void forgetIfGone(Context& context, GLuint name) {
    if (glIsProgram(name) || glIsShader(name))
        return;
    context.names(NameClass::Program).erase(name);
    context.group->programs.erase(name);
    context.group->executables.erase(name);
    context.group->shaders.erase(name);
}

void trackCompile(Context& context, Arguments call) {
    const GLuint shader = call.at(0);
    if (!glIsShader(shader))
        return;
    auto& recipe = context.group->shaders[shader];
    if (call.id == Id::glCompileShaderIncludeARB) {
        ShaderRecipe including = *recipeFromDriver(shader);
        including.compileCall = encoded(context, call);
        recipe = std::make_shared<ShaderRecipe>(std::move(including));
    } else if (call.command().parameterCount == 1 || !recipe) {
        recipe = recipeFromDriver(shader);
    } else if (!recipe->entryPoint && call.at<Word>(1) != 0) {
        ShaderRecipe specialised = *recipe;
        specialised.entryPoint = call.at<const char*>(1);
        specialised.constantIds.assign(call.at<GLuint*>(3), call.at<GLuint*>(3) + call.at(2));
        specialised.constantValues.assign(call.at<GLuint*>(4), call.at<GLuint*>(4) + call.at(2));
        recipe = std::make_shared<ShaderRecipe>(std::move(specialised));
    }
}

void trackShaderBinary(Context& context, Arguments call) {
    const Bytes stored = encoded(context, call);
    const ByteView binary = Call(stored.data()).block(3).value_or(ByteView());
    forEachName(call, [&](NameClass, GLuint shader) {
        if (glIsShader(shader))
            context.group->shaders[shader] = std::make_shared<ShaderRecipe>(
                ShaderRecipe{GLenum(query(glGetShaderiv, shader, GL_SHADER_TYPE)),
                             "",
                             {},
                             call.at(2),
                             Bytes(binary.begin(), binary.end())});
    });
}

void trackLink(ShareGroup& group, GLuint program) {
    if (!glIsProgram(program))
        return;
    ProgramRecipe& recipe = group.programs[program];
    recipe = {{}, recipe.inputs, recipe.inputs};
    for (const GLuint shader : attachedShaders(program)) {
        const auto known = group.shaders.find(shader);
        recipe.shaders.push_back(known != group.shaders.end() ? known->second
                                                              : recipeFromDriver(shader));
    }
}

void trackLoad(Context& context, Arguments call) {
    const Bytes stored = encoded(context, call);
    const auto strings = call.command().find(Data::Strings);
    if (!strings) {
        if (!glIsProgram(call.at(0)))
            return;
        ProgramRecipe& recipe = context.group->programs[call.at(0)];
        ProgramRecipe loaded =
            recipeOfBinary(Call(stored.data()).block(2).value_or(ByteView()), call.at(0))
                .value_or(ProgramRecipe{.binaryCall = stored});
        loaded.inputs = std::move(recipe.inputs);
        recipe = std::move(loaded);
        return;
    }
    // glCreateShaderProgramv is a compile and a separable link in one.
    std::string source(Call(stored.data()).text(*strings));
    std::erase(source, '\0');
    CallBuffer separable;
    separable.add(Id::glProgramParameteri, call.result(), GL_PROGRAM_SEPARABLE, GL_TRUE);
    const std::vector<Bytes> inputs{separable.take()};
    context.names(NameClass::Program).insert(call.result());
    context.group->programs[call.result()] = {
        {std::make_shared<ShaderRecipe>(ShaderRecipe{call.at(0), source})}, inputs, inputs};
}

void trackLinkInput(Context& context, Arguments call) {
    if (!glIsProgram(call.at(0)))
        return;
    std::vector<Bytes>& inputs = context.group->programs[call.at(0)].inputs;
    const Bytes stored = encoded(context, call);
    std::erase(inputs, stored); // a program may repeat them every frame
    inputs.push_back(stored);
}

void trackView(ShareGroup& group, GLuint view, GLuint original) {
    const auto root = group.viewRoots.find(original);
    // A second glTextureView on one name fails.
    if (glIsTexture(view))
        group.viewRoots.emplace(view, root == group.viewRoots.end() ? original : root->second);
}

void trackLayer(Context& context, Arguments call) {
    const GLuint framebuffer = framebufferReachedBy(call);
    const Attachment attached{.name = call.at(2), .layer = call.at<GLint>(4)};
    context.names(NameClass::Framebuffer).insert(framebuffer);
    if (call.at(1) == GL_DEPTH_STENCIL_ATTACHMENT)
        context.attachedLayers[{framebuffer, GL_STENCIL_ATTACHMENT}] =
            context.attachedLayers[{framebuffer, GL_DEPTH_ATTACHMENT}] = attached;
    else
        context.attachedLayers[{framebuffer, call.at(1)}] = attached;
}

GLint heightOfEglImage(Word image) {
    GLuint plain = 0;
    glGenTextures(1, &plain);
    const ScopeExit remove([&] { glDeleteTextures(1, &plain); });
    const ScopedTexture bound(GL_TEXTURE_2D, plain);
    const std::array words{Word{GL_TEXTURE_2D}, image};
    callDriver(Id::glEGLImageTargetTexture2DOES, words.data());
    return query(glGetTexLevelParameteriv, GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT);
}

void trackImport(Context& context, Arguments call) {
    const HiddenCalls hidden(context);
    for (const ImportedImage& image : imagesImportedBy(call)) {
        context.group->importedImages[{image.nameClass, image.name}] = image.target;
        takeStorageOfEglImage({context.group->id, image.nameClass, image.name},
                              call.get<Word>("image"));
        // Its textureSize gives only the width of an external texture.
        if (image.target == GL_TEXTURE_EXTERNAL_OES && call.command().find("image") &&
            getString(GL_RENDERER).starts_with("llvmpipe"))
            context.group->externalHeights[image.name] = heightOfEglImage(call.at<Word>(1));
    }
    context.group->hasImports = true;
}

void trackDoubles(Context& context, Arguments call) {
    const bool byValue = call.command().parameters()[1].data == Data::Value;
    context.doubleAttributes[call.at(0)] =
        byValue ? call.at<GLdouble>(1) : *call.at<const GLdouble*>(1);
}

void trackHandleUniforms(Context& context, Arguments call) {
    const std::size_t last = call.command().parameterCount - 1;
    const bool single = call.command().parameters()[last].data == Data::Value;
    const GLuint64* handles = single ? &call.words[last] : call.at<const GLuint64*>(last);
    const GLint location = call.get<GLint>(Role::Location);
    const auto recipe = context.group->programs.find(programReachedBy(context.features(), call));
    if (handles == nullptr || location < 0 || recipe == context.group->programs.end())
        return;
    for (GLint at = 0; at < (single ? 1 : call.get<GLint>(Role::Count)); ++at)
        recipe->second.handles[location + at] = handles[at];
}

void trackFont(ShareGroup& group, Arguments call) {
    Glyph kind = Glyph::Bitmap;
    if (call.command().find("extrusion"))
        kind = call.get("format") == 0 ? Glyph::Lines : Glyph::Polygons;
    const auto list = std::make_shared<DisplayList>(DisplayList{.draws = true, .glyph = kind});
    for (GLint glyph = 0; glyph < call.at<GLint>(2); ++glyph)
        group.lists[call.at(3) + glyph] = list;
}

void trackUnderLock(Context& context, Arguments call) {
    ShareGroup& group = *context.group;
    const std::lock_guard lock(group.mutex);
    switch (call.command().action) {
    case Action::Delete:
        return forgetIfGone(context, call.at(0));
    case Action::Compile:
        return trackCompile(context, call);
    case Action::Define:
        return group.definitions.follow(Call(encoded(context, call).data()));
    case Action::ShaderBinary:
        return trackShaderBinary(context, call);
    case Action::Link:
        return trackLink(group, call.at(0));
    case Action::LoadProgram:
        return trackLoad(context, call);
    case Action::SaveProgram:
        return rememberBinary(group, call);
    case Action::Import:
        return trackImport(context, call);
    case Action::GetHandle:
        if (call.result() != 0)
            group.handles[call.result()] = encoded(context, call);
        return;
    case Action::SetHandle:
        return trackHandleUniforms(context, call);
    case Action::LinkInput:
        return trackLinkInput(context, call);
    case Action::TextureView:
        return trackView(group, call.at(0), call.at(2));
    case Action::DeleteLists:
        if (call.at<GLsizei>(1) > 0)
            group.lists.erase(group.lists.lower_bound(call.at(0)),
                              group.lists.upper_bound(
                                  std::min<Word>(Word{call.at(0)} + call.at(1) - 1, ~GLuint{0})));
        return;
    case Action::UseFont:
        return trackFont(group, call);
    default:
        return;
    }
}

} // namespace

std::shared_ptr<const ShaderRecipe> recipeFromDriver(GLuint shader) {
    return std::make_shared<ShaderRecipe>(
        ShaderRecipe{GLenum(query(glGetShaderiv, shader, GL_SHADER_TYPE)), shaderSource(shader)});
}

std::vector<ImportedImage> imagesImportedBy(Arguments call) {
    if (call.get(Role::Target) == GL_RENDERBUFFER)
        return {{NameClass::Renderbuffer, GLuint(getInteger(GL_RENDERBUFFER_BINDING)),
                 GL_RENDERBUFFER}};
    if (!call.command().has(Trait::WindowSystem)) {
        const GLuint texture = textureReachedBy(call);
        return {{NameClass::Texture, texture, call.get(Role::Target, findTextureTarget(texture))}};
    }
    // A pixmap's or a pbuffer's own attributes say which of these it is.
    std::vector<ImportedImage> images{
        {NameClass::Texture, boundTexture(GL_TEXTURE_2D), GL_TEXTURE_2D}};
    if (query(glGetTexLevelParameteriv, GL_TEXTURE_RECTANGLE, 0, GL_TEXTURE_WIDTH) != 0)
        images.push_back(
            {NameClass::Texture, boundTexture(GL_TEXTURE_RECTANGLE), GL_TEXTURE_RECTANGLE});
    return images;
}

void trackDeletion(Context& context, Arguments call) {
    ShareGroup& group = *context.group;
    const std::lock_guard lock(group.mutex);
    forEachName(call, [&](NameClass nameClass, GLuint name) {
        // A program or shader lives on while it is in use; only its source can be asked for again.
        if (nameClass != NameClass::Program)
            context.names(nameClass).erase(name);
        else if (group.shaders.contains(name) && group.shaders[name]->binary.empty() &&
                 group.shaders[name]->compileCall.empty())
            group.shaders.erase(name);
        if (auto& layers = context.attachedLayers; nameClass == NameClass::Framebuffer)
            layers.erase(layers.lower_bound({name, 0}), layers.upper_bound({name, ~GLenum{0}}));
        if (nameClass == NameClass::Buffer)
            group.lentBuffers.erase(name);
        if (group.importedImages.erase({nameClass, name}) != 0)
            forgetEglStorage({group.id, nameClass, name});
        context.holders.deleting(context, nameClass, name);
    });
}

void trackObjects(Context& context, Arguments call) {
    const Command& command = call.command();
    if (command.has(Trait::Attaches) ||
        (command.has(Trait::BindsBuffer) && call.at(0) == GL_ELEMENT_ARRAY_BUFFER))
        context.holders.attached(context, call);
    if (command.has(Trait::SetsDoubles))
        trackDoubles(context, call);
    switch (command.action) {
    case Action::AttachLayer:
        return trackLayer(context, call);
    case Action::UseNames:
        if (call.get(Role::Target) == GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD) {
            const std::lock_guard lock(context.group->mutex);
            context.group->lentBuffers.insert(call.get(NameClass::Buffer));
        }
        [[fallthrough]];
    case Action::Create:
        return forEachName(
            call, [&](NameClass nameClass, GLuint name) { context.names(nameClass).insert(name); });
    case Action::Delete:
        if (command.find(NameClass::Program))
            trackUnderLock(context, call);
        return;
    case Action::BeginCondition:
        if (!context.condition)
            context.condition = {call.at(0), call.at(1)};
        return;
    case Action::EndCondition:
        return context.condition.reset();
    case Action::None:
        return;
    default:
        return trackUnderLock(context, call);
    }
}

void noteUncovered(Id id) {
    uncovered[std::size_t(id)] = true;
}

std::vector<Id> uncoveredCommands() {
    std::vector<Id> ids;
    for (std::size_t id = 0; id < commandCount; ++id)
        if (uncovered[id])
            ids.push_back(Id(id));
    return ids;
}

} // namespace stillframe::gl
