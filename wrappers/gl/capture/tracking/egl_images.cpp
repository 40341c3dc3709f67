#include "wrappers/gl/capture/tracking/egl_images.h"

namespace stillframe::gl {
namespace {

// Handles are used again, and siblings outlive their image, so each storage has an id.
struct Storages {
    std::mutex mutex;
    std::map<Word, std::uint32_t> ofImages;
    std::map<GroupObject, std::uint32_t> ofObjects;
};

Storages& storages() {
    static auto& instance = *new Storages;
    return instance;
}

// 0 for what is no object of OpenGL, such as a pixmap or a dma-buf.
GLenum targetOfSource(Word eglTarget) {
    constexpr Word texture2d = 0x30B1;
    constexpr Word texture3d = 0x30B2;
    constexpr Word renderbuffer = 0x30B9; // a cube's six faces lie before it
    switch (eglTarget) {
    case texture2d:
        return GL_TEXTURE_2D;
    case texture3d:
        return GL_TEXTURE_3D;
    case renderbuffer:
        return GL_RENDERBUFFER;
    default:
        return eglTarget > texture3d && eglTarget < renderbuffer ? GL_TEXTURE_CUBE_MAP : 0;
    }
}

} // namespace

void trackEglImage(Arguments call) {
    const GLenum target = targetOfSource(call.at(2));
    const auto context =
        target != 0 ? findContext(NativeContext::System::Egl, call.at<Word>(1)) : nullptr;
    const NameClass nameClass =
        target == GL_RENDERBUFFER ? NameClass::Renderbuffer : NameClass::Texture;
    if (context) {
        const std::lock_guard lock(context->group->mutex);
        context->group->importedImages.try_emplace({nameClass, call.at(3)}, target);
        context->group->hasImports = true;
    }
    const std::lock_guard lock(storages().mutex);
    std::uint32_t storage = newTrackingId();
    if (context)
        storage = storages()
                      .ofObjects.try_emplace({context->group->id, nameClass, call.at(3)}, storage)
                      .first->second;
    storages().ofImages[call.result()] = storage;
}

void takeStorageOfEglImage(const GroupObject& object, Word image) {
    const std::lock_guard lock(storages().mutex);
    if (const auto found = storages().ofImages.find(image); found != storages().ofImages.end())
        storages().ofObjects[object] = found->second;
    else
        storages().ofObjects.erase(object);
}

void forgetEglStorage(const GroupObject& object) {
    const std::lock_guard lock(storages().mutex);
    storages().ofObjects.erase(object);
}

std::vector<GroupObject> siblingsOf(const GroupObject& object) {
    const std::lock_guard lock(storages().mutex);
    std::vector<GroupObject> siblings;
    if (const auto own = storages().ofObjects.find(object); own != storages().ofObjects.end())
        for (const auto& [other, storage] : storages().ofObjects)
            if (storage == own->second && other != object)
                siblings.push_back(other);
    return siblings;
}

} // namespace stillframe::gl
