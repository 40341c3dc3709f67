#include "wrappers/gl/backend/inspect/outputs.h"

#include "player/player_loop.h"
#include "wrappers/gl/backend/inspect/bindings.h"
#include "wrappers/gl/backend/inspect/draw_kind.h"
#include "wrappers/gl/backend/inspect/resources.h"
#include "wrappers/gl/backend/inspect/texels.h"
#include "wrappers/gl/state/digests.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using protocol::Output;

void addImages(std::vector<Output>& all, Output output, const ImageObject& object,
               const Binding& binding, bool everyAspect) {
    const auto level = std::ranges::find(object.levels, binding.part.level, &MipLevel::number);
    if (level == object.levels.end())
        return;
    output.mip = level->number;
    for (const GLint layer : level->layers) {
        for (const Aspect aspect : level->aspects) {
            // An image unit's layer means nothing for a texture that has only one.
            if ((level->layers.size() > 1 && binding.part.layer.value_or(layer) != layer) ||
                (!everyAspect && aspect != binding.part.aspect))
                continue;
            output.layer = layer;
            output.aspect = protocol::ImageAspect(aspect);
            all.push_back(output);
            ++output.part;
        }
    }
}

// The object behind an output, with a context in use that has it.
class OutputObject {
public:
    OutputObject(Replayer& replayer, const Output& output)
        : m_key(findResource(replayer, output.resource,
                             {NameClass::Surface, NameClass::Texture, NameClass::Renderbuffer,
                              NameClass::Buffer})),
          m_owner(replayer, m_key) {
        if (output.aspect)
            image = describeImageObject(replayer, m_key, name());
        for (const MipLevel& one : image.levels)
            level = GLuint(one.number) == output.mip ? &one : level;
    }

    GLuint name() const { return m_owner.name(); }

    ImageObject image;
    const MipLevel* level = nullptr; // null for a buffer

private:
    ObjectKey m_key;
    ScopedOwner m_owner;
};

// As the blitter takes them: rows from the bottom, and one value for a depth or a stencil.
Bytes valuesOf(protocol::Image image, Aspect aspect) {
    flipRows(image);
    if (aspect == Aspect::Color)
        return std::move(image.pixels);
    const std::size_t size = transferOf(aspect, image.format).pixelSize;
    Bytes values;
    for (std::size_t at = 0; at < image.pixels.size(); at += bytesPerPixel(image.format))
        values.insert(values.end(), &image.pixels[at], &image.pixels[at + size]);
    return values;
}

} // namespace

std::vector<Output> listOutputs(Replayer& replayer, const protocol::ListOutputs& request) {
    if (request.afresh)
        replayer.invalidate();
    std::vector<Output> all;
    if (request.draw == 0)
        return all;
    replayer.seekBefore(request.draw);
    std::map<std::string, std::pair<ObjectKey, Binding>> bound;
    // The parts of a display list may differ in what they write.
    forEachBinding(replayer, request.draw, [&](const ObjectKey& key, const Binding& binding) {
        const bool tested = binding.stage == protocol::StageId::OM &&
                            (binding.slot == "depth" || binding.slot == "stencil");
        const std::string name = fmt::format(
            "{} {}", protocol::stageNames.at(std::size_t(binding.stage)).name, binding.slot);
        if (binding.writes || tested)
            bound.try_emplace(name, key, binding).first->second.second.writes |= binding.writes;
    });
    const bool clearsTexture =
        kindOf(callOf(replayer.file(), request.draw)) == DrawKind::ClearTexture;
    for (const auto& [name, use] : bound) {
        const auto& [key, binding] = use;
        const Output output{name, 0, resourceId(replayer.file(), key), binding.writes};
        const ScopedOwner owner(replayer, key);
        if (key.nameClass != NameClass::Buffer) {
            addImages(all, output, describeImageObject(replayer, key, owner.name()), binding,
                      clearsTexture);
            continue;
        }
        const std::uint64_t size = describeResource(replayer, key).bytes;
        addStretches(
            all, output, binding.part.offset,
            std::min<std::uint64_t>(size, binding.part.offset + binding.part.size.value_or(size)));
    }
    return all;
}

protocol::OutputContents readOutput(Replayer& replayer, const protocol::ReadOutput& request) try {
    const Output& output = request.output;
    const DrawSpan& span = replayer.file().draw(request.draw);
    replayer.seek(std::array{span.begin, span.end, replayer.file().calls().size()}.at(
        std::size_t(request.when)));
    const OutputObject object(replayer, output);
    protocol::OutputContents contents;
    if (object.level != nullptr && output.aspect) {
        contents.images = readSamples(replayer, object.image, *object.level, GLint(output.layer),
                                      Aspect(*output.aspect));
        for (const protocol::Image& image : contents.images)
            contents.hash = digestOf(image.pixels, contents.hash.value_or(image.width));
    } else if (!output.aspect) {
        contents.bytes.resize(std::min(output.size, Output::mostBytes));
        if (readBuffer(replayer.device().features(), object.name(), GLint64(output.offset),
                       contents.bytes))
            contents.hash = digestOf(contents.bytes);
    }
    return request.onlyHash ? protocol::OutputContents{contents.hash} : std::move(contents);
} catch (const player::BadRequest&) {
    return {}; // the object is gone, or has no name by which to reach it
}

void replaceOutput(Replayer& replayer, const protocol::ReplaceOutput& request) {
    const Output& output = request.output;
    const std::vector<protocol::Image>& images = request.contents.images;
    replayer.seekBefore(request.draw);
    const OutputObject object(replayer, output);
    const ScopeExit finally(clearErrors);
    if (!output.aspect) {
        // The player makes every buffer's storage dynamic.
        const Bytes& bytes = request.contents.bytes;
        const ScopedBuffer bound(GL_ARRAY_BUFFER, object.name());
        return glBufferSubData(GL_ARRAY_BUFFER, GLint64(output.offset), std::ssize(bytes),
                               bytes.data());
    }
    const auto aspect = Aspect(*output.aspect);
    replayer.device().withHelper(object.image.surface, [&](Blitter& blitter) {
        // An attachment would keep a deleted image alive.
        const ScopeExit detach([&] { blitter.select({}, aspect); });
        if (!blitter.select(
                {object.image.target, object.image.name, GLint(output.mip), GLint(output.layer)},
                aspect))
            return;
        for (GLint sample = 0; sample < std::ssize(images); ++sample) {
            const protocol::Image& image = images[sample];
            blitter.paint({GLsizei(image.width), GLsizei(image.height)},
                          images.size() > 1 ? sample : -1, image.format, valuesOf(image, aspect));
        }
    });
}

} // namespace stillframe::gl
