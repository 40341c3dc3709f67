#include "client/models/thumbnails.h"

#include <utility>

namespace stillframe::client::models {

namespace {

constexpr int closestZoom = 5;

// The changed pixels with some room around them, in the picture's proportions.
QRect changedPart(const QImage& before, const QImage& after) {
    QRect changed;
    for (int y = 0; before.size() == after.size() && y < after.height(); ++y) {
        for (int x = 0; x < after.width(); ++x) {
            if (before.pixel(x, y) != after.pixel(x, y))
                changed |= QRect(x, y, 1, 1);
        }
    }
    if (changed.isEmpty())
        return after.rect();
    const double share = std::max({1.1 * changed.width() / after.width(),
                                   1.1 * changed.height() / after.height(), 1.0 / closestZoom});
    QRect part({}, after.size() * std::min(share, 1.0));
    part.moveCenter(changed.center());
    part.moveTo(std::clamp(part.x(), 0, after.width() - part.width()),
                std::clamp(part.y(), 0, after.height() - part.height()));
    return part;
}

} // namespace

Thumbnails::Thumbnails(Session& session) : m_session(session), m_lane(session.link()) {
    m_quiet.setSingleShot(true);
    m_quiet.setInterval(200);
    connect(&m_quiet, &QTimer::timeout, this, &Thumbnails::fetchNext);
    connect(&session.frame(), &CapturedFrame::captureChanged, this, &Thumbnails::forget);
    connect(&session.frame(), &CapturedFrame::replayChanged, this, &Thumbnails::forget);
}

void Thumbnails::want(std::vector<int> draws, QSize pixels) {
    if (std::exchange(m_pixels, pixels) != pixels)
        forget();
    // In the frame's order, one replay passes them all.
    std::ranges::sort(draws);
    if (std::exchange(m_wanted, draws) != draws)
        m_quiet.start();
}

Thumbnails::Pair Thumbnails::of(int draw) const {
    const Pair* pair = m_images.object(draw);
    return pair ? *pair : Pair();
}

bool Thumbnails::continuesPass(int draw) const {
    return std::ranges::any_of(m_session.frame().draws().outline().passes,
                               [draw](const protocol::Pass& pass) {
                                   return rangeOf(pass).first < draw && draw <= rangeOf(pass).last;
                               });
}

void Thumbnails::forget() {
    m_lane.cancel();
    m_images.clear();
    m_newestDraw = 0;
    m_quiet.start();
}

void Thumbnails::fetchNext() {
    const auto missing =
        std::ranges::find_if(m_wanted, [this](int draw) { return !m_images.contains(draw); });
    if (missing == m_wanted.end() || m_lane.busy() || m_quiet.isActive() ||
        !m_session.frame().isOpen())
        return;
    if (!m_session.progress().activity.isEmpty())
        return m_quiet.start();
    const bool onlyToCompare = continuesPass(*missing) && m_newestDraw != *missing - 1;
    const int draw = onlyToCompare ? *missing - 1 : *missing;
    const QSize size = m_pixels * closestZoom;
    m_lane.get(
        {connection::withArguments(
            m_session.root() + "FD/GetFrameBufferImage.png",
            {{"draw", draw}, {"width", size.width()}, {"height", size.height()}})},
        connection::readPicture,
        [=, this](const QImage& image) { take(draw, image, onlyToCompare); },
        [=, this](const connection::Failure&) { take(draw, {}, onlyToCompare); });
}

void Thumbnails::take(int draw, const QImage& image, bool onlyToCompare) {
    const auto shrunk = [this](const QImage& large) {
        return large.isNull()
                   ? large
                   : large.scaled(m_pixels, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    };
    const QImage before = std::exchange(m_newest, image);
    m_newestDraw = draw;
    if (!onlyToCompare) {
        m_images.insert(
            draw,
            new Pair{shrunk(image),
                     shrunk(continuesPass(draw) ? image.copy(changedPart(before, image)) : image)});
        emit arrived();
    }
    fetchNext();
}

} // namespace stillframe::client::models
