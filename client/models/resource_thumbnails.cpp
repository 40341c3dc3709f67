#include "client/models/resource_thumbnails.h"

#include <QRegularExpression>

namespace stillframe::client::models {

ResourceThumbnails::ResourceThumbnails(Session& session, QSize pixels)
    : m_session(session), m_pixels(pixels), m_lane(session.link()) {
    m_quiet.setSingleShot(true);
    m_quiet.setInterval(150);
    connect(&m_quiet, &QTimer::timeout, this, &ResourceThumbnails::fetchNext);
    for (const auto change : {&CapturedFrame::captureChanged, &CapturedFrame::replayChanged,
                              &CapturedFrame::selectionChanged})
        connect(&session.frame(), change, this, &ResourceThumbnails::forget);
}

QImage ResourceThumbnails::of(const QString& id) {
    constexpr qsizetype mostWishes = 60; // older ones have scrolled away
    if (const QImage* image = m_images.object(id))
        return *image;
    if (!m_wanted.contains(id)) {
        m_wanted = m_wanted.last(std::min(m_wanted.size(), mostWishes)) << id;
        m_quiet.start();
    }
    return {};
}

void ResourceThumbnails::forget() {
    m_lane.cancel();
    m_images.clear();
    m_wanted.clear();
    emit arrived();
}

void ResourceThumbnails::fetchNext() {
    CapturedFrame& frame = m_session.frame();
    if (m_wanted.empty() || m_lane.busy() || !frame.isOpen())
        return;
    if (!m_session.progress().activity.isEmpty())
        return m_quiet.start();
    const QString id = m_wanted.front();
    QString path = connection::withArguments(m_session.root() + "FD/Texture.png",
                                             {{"draw", frame.selected()},
                                              {"id", id},
                                              {"width", m_pixels.width()},
                                              {"height", m_pixels.height()}});
    // Depths crowd below 1.
    static const QRegularExpression depth("DEPTH|_D[0-9]");
    if (const protocol::Resource* resource = frame.resources().find(id.toStdString());
        id == "depth" || id == "stencil" || (resource && toQt(resource->format).contains(depth)))
        path = connection::withArgument(path, "range", "auto");
    const auto take = [this, id](const QImage& image) {
        m_wanted.removeAll(id);
        m_images.insert(id, new QImage(image));
        emit arrived();
        fetchNext();
    };
    m_lane.get({path}, connection::readPicture, take,
               [take](const connection::Failure&) { take({}); });
}

} // namespace stillframe::client::models
