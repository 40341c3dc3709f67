#include "wrappers/gl/backend/inspect/resources.h"

#include "player/player_loop.h"
#include "wrappers/gl/backend/inspect/bindings.h"
#include "wrappers/gl/backend/inspect/missing.h"
#include "wrappers/gl/backend/inspect/texels.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using protocol::Resource;
using Resources = std::map<ObjectKey, Resource>;

constexpr std::uint64_t slabBytes = 16U << 20;

GLint64 bufferSize(const Features& features, GLuint buffer) {
    if (!glIsBuffer(buffer))
        return 0;
    const ScopedBuffer bound(GL_ARRAY_BUFFER, buffer);
    return boundBufferSize(features, GL_ARRAY_BUFFER);
}

std::string labelOf(const Features& features, NameClass nameClass, GLuint name) {
    const GLenum identifier = nameClass == NameClass::Texture        ? GL_TEXTURE
                              : nameClass == NameClass::Buffer       ? GL_BUFFER
                              : nameClass == NameClass::Renderbuffer ? GL_RENDERBUFFER
                              : nameClass == NameClass::Program      ? GL_PROGRAM
                                                                     : 0;
    if (identifier == 0 || name == 0 || !features.since(43, 32, "GL_KHR_debug"))
        return "";
    return queryText(getInteger(GL_MAX_LABEL_LENGTH), glGetObjectLabel, identifier, name);
}

bool isImage(NameClass nameClass) {
    return nameClass == NameClass::Texture || nameClass == NameClass::Renderbuffer ||
           nameClass == NameClass::Surface;
}

void mix(std::uint64_t& digest, ByteView bytes) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    digest = digest * 0x100000001B3 + std::hash<std::string_view>()(text);
    player::reportActivity("reading a resource");
}

std::optional<std::uint64_t> digestOf(Replayer& replayer, const ObjectKey& key) {
    const ScopedOwner owner(replayer, key);
    const Features& features = replayer.device().features();
    std::uint64_t digest = 0;
    if (key.nameClass == NameClass::Buffer) {
        const std::uint64_t size = bufferSize(features, owner.name());
        for (std::uint64_t offset = 0; offset < size; offset += slabBytes) {
            Bytes slab(std::min(slabBytes, size - offset));
            if (!readBuffer(features, owner.name(), GLint64(offset), slab))
                return std::nullopt;
            mix(digest, slab);
        }
        return digest;
    }
    if (!isImage(key.nameClass))
        return std::nullopt;
    const ImageObject object = describeImageObject(replayer, key, owner.name());
    for (const MipLevel& level : object.levels) {
        for (const GLint layer : level.layers) {
            for (const Aspect aspect : level.aspects) {
                const auto samples = readSamples(replayer, object, level, layer, aspect);
                if (samples.empty())
                    return std::nullopt;
                for (const protocol::Image& sample : samples)
                    mix(digest, sample.pixels);
            }
        }
    }
    return digest;
}

// These are the calls of a display list that decide what its draws use.
bool selectsResources(Call call) {
    const std::string_view name = call.command().name;
    return name == "glEnable" || name == "glDisable" || name.ends_with("Mask") ||
           name == "glPushAttrib" || name == "glPopAttrib" || name.starts_with("glBindTexture") ||
           name.starts_with("glActiveTexture") || name.starts_with("glUseProgram");
}

Resource& noteUse(Resources& all, Replayer& replayer, const ObjectKey& key, const Binding& binding,
                  std::uint32_t draw) {
    if (!all.contains(key))
        all[key] = describeResource(replayer, key);
    Resource& resource = all[key];
    for (auto [used, draws] :
         {std::pair{binding.reads, &resource.readBy}, {binding.writes, &resource.writtenBy}})
        if (used && (draws->empty() || draws->back() != draw))
            draws->push_back(draw);
    return resource;
}

void describeAll(Resources& all, Replayer& replayer, bool again) {
    for (const NameClass nameClass :
         {NameClass::Surface, NameClass::Texture, NameClass::Renderbuffer, NameClass::Buffer,
          NameClass::Program, NameClass::AssemblyProgram}) {
        for (const ObjectKey& key : existingResources(replayer, nameClass)) {
            if (all.contains(key) && !again)
                continue;
            Resource resource = describeResource(replayer, key);
            resource.readBy = std::move(all[key].readBy);
            resource.writtenBy = std::move(all[key].writtenBy);
            all[key] = std::move(resource);
        }
    }
}

Resources usedByDraw(Replayer& replayer, std::uint32_t draw) {
    Resources all;
    replayer.seekBefore(draw);
    forEachBinding(replayer, draw, [&](const ObjectKey& key, const Binding& binding) {
        std::vector<std::string>& bindings = noteUse(all, replayer, key, binding, draw).bindings;
        const std::string place = fmt::format(
            "{} {}", protocol::stageNames.at(std::size_t(binding.stage)).name, binding.slot);
        if (std::ranges::count(bindings, place) == 0)
            bindings.push_back(place);
    });
    for (auto& [key, resource] : all)
        resource.digest = resource.leftOut.empty() ? digestOf(replayer, key) : std::nullopt;
    return all;
}

Resources usedByFrame(Replayer& replayer, std::uint32_t describedAt) {
    const CaptureFile& file = replayer.file();
    replayer.makeAllObjects();
    Resources all;
    for (std::uint32_t draw = 0; draw <= file.drawCount(); ++draw) {
        if (draw % 256 == 0)
            player::reportProgress("Following the draws", draw, file.drawCount());
        replayer.seekBefore(draw);
        forEachBinding(replayer, draw, [&](const ObjectKey& key, const Binding& binding) {
            noteUse(all, replayer, key, binding, draw);
        });
        if (draw == 0 || draw == describedAt)
            describeAll(all, replayer, true);
    }
    replayer.seek(file.calls().size());
    describeAll(all, replayer, false);
    return all;
}

} // namespace

void forEachBinding(Replayer& replayer, std::uint32_t draw,
                    const std::function<void(const ObjectKey&, const Binding&)>& visit) {
    leaveList(replayer);
    const DrawCalls parts = callsOfDraw(replayer, draw);
    // Undoing a list's changes costs far less than replaying the frame up to it.
    const bool changesState = std::ranges::any_of(parts.calls, selectsResources);
    const GLint program = changesState ? getInteger(GL_CURRENT_PROGRAM) : 0;
    const GLint depth = changesState ? getInteger(GL_ATTRIB_STACK_DEPTH) : 0;
    GLint pushed = 0;
    if (changesState)
        glPushAttrib(GL_ALL_ATTRIB_BITS);
    Id lastSeen = Id::Count;
    for (const Call call : parts.calls) {
        if (selectsResources(call)) {
            const GLint step = call.id() == Id::glPushAttrib  ? 1
                               : call.id() == Id::glPopAttrib ? -1
                                                              : 0;
            if (pushed + step >= 0)
                replayer.executor().run(call);
            pushed = std::max(pushed + step, 0);
            lastSeen = Id::Count;
        } else if (drawKindOf(call) != DrawKind::None && lastSeen != call.id()) {
            lastSeen = call.id();
            for (const Binding& binding : bindingsOf(replayer, call, parts.readsArrays()))
                if (binding.resource && (binding.reads || binding.writes))
                    visit(*binding.resource, binding);
        }
    }
    if (!changesState)
        return;
    for (GLint extra = getInteger(GL_ATTRIB_STACK_DEPTH) - depth; extra > 0; --extra)
        glPopAttrib();
    if (getInteger(GL_CURRENT_PROGRAM) != program)
        glUseProgram(program);
    clearErrors();
}

Resource describeResource(Replayer& replayer, const ObjectKey& key) {
    player::reportActivity("describing a resource");
    const ScopedOwner owner(replayer, key);
    const Features& features = replayer.device().features();
    Resource resource{resourceId(replayer.file(), key), "Program",
                      labelOf(features, key.nameClass, owner.name())};
    if (key.nameClass == NameClass::Buffer) {
        resource.kind = "Buffer";
        resource.bytes = bufferSize(features, owner.name());
    } else if (isImage(key.nameClass)) {
        const ImageObject object = describeImageObject(replayer, key, owner.name());
        resource.kind = object.kind;
        resource.mips = object.levels.size();
        for (const MipLevel& level : object.levels)
            resource.bytes += level.bytes;
        if (!object.levels.empty()) {
            const MipLevel& base = object.levels[0];
            resource.format = base.formatName;
            resource.width = base.format.size.width;
            resource.height = base.format.size.height;
            resource.layers = base.layers.size();
            resource.samples = std::max(base.format.samples, 1);
        }
    }
    resource.leftOut = whyLeftOut(replayer, key);
    clearErrors();
    return resource;
}

std::vector<Resource> listResources(Replayer& replayer, const protocol::GetResources& request) {
    replayer.file().draw(request.draw); // refuses a bad number
    std::vector<Resource> list;
    for (auto& [key, resource] : request.onlyUsed ? usedByDraw(replayer, request.draw)
                                                  : usedByFrame(replayer, request.draw))
        list.push_back(std::move(resource));
    return list;
}

protocol::BufferData readBufferData(Replayer& replayer, const protocol::GetBufferData& request) {
    replayer.seekAfter(request.draw);
    const ObjectKey key = findResource(replayer, request.resource, {NameClass::Buffer});
    if (const std::string why = whyUnknownAfter(replayer, key, request.draw); !why.empty())
        throw player::BadRequest(why);
    const ScopedOwner owner(replayer, key);
    const Features& features = replayer.device().features();
    protocol::BufferData data{resourceId(replayer.file(), key),
                              std::uint64_t(bufferSize(features, owner.name()))};
    if (request.offset != 0 && request.offset >= data.size)
        throw player::BadRequest(fmt::format("{} has no byte {}. Give an offset from 0 to {}.",
                                             data.resource, request.offset,
                                             std::max<std::uint64_t>(data.size, 1) - 1));
    data.bytes.resize(std::min(request.size, data.size - request.offset));
    if (!readBuffer(features, owner.name(), GLint64(request.offset), data.bytes))
        throw std::runtime_error(fmt::format(
            "the driver would not give the contents of {}. Try another driver.", data.resource));
    return data;
}

} // namespace stillframe::gl
