// Paints a row of the draw tree: a thumbnail, two lines of text and a bar for its cost. UI thread.
#pragma once

#include "client/models/thumbnails.h"

#include <QAbstractItemDelegate>
#include <QPainter>
#include <QStyleOptionViewItem>

namespace stillframe::client::views {

class DrawDelegate : public QAbstractItemDelegate {
public:
    DrawDelegate(models::CapturedFrame& frame, const models::Thumbnails& thumbnails,
                 QObject* parent)
        : QAbstractItemDelegate(parent), m_frame(frame), m_thumbnails(thumbnails) {}

    static QSize thumbnailSize(const QFontMetrics& metrics);
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

    bool showsThumbnails = true;

private:
    models::CapturedFrame& m_frame;
    const models::Thumbnails& m_thumbnails;
};

} // namespace stillframe::client::views
