#include "client/views/widgets/draw_delegate.h"

#include "client/views/widgets/theme.h"

#include <QStyle>

namespace stillframe::client::views {

namespace {

void paintThumbnail(QPainter& painter, const QRect& area, const QImage& image) {
    painter.fillRect(area, washOf(Tone::Dim));
    QRect fitted({}, image.size().scaled(area.size(), Qt::KeepAspectRatio));
    fitted.moveCenter(area.center());
    painter.drawImage(fitted, image);
}

} // namespace

QSize DrawDelegate::thumbnailSize(const QFontMetrics& metrics) {
    const int height = 2 * metrics.height() + 8;
    return {height * 4 / 3, height};
}

QSize DrawDelegate::sizeHint(const QStyleOptionViewItem& option,
                             const QModelIndex& /*index*/) const {
    return {100, showsThumbnails ? thumbnailSize(option.fontMetrics).height() + 4
                                 : option.fontMetrics.height() + 7};
}

void DrawDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    using Kind = models::DrawTree::Node::Kind;
    const models::DrawTree::Node& node = m_frame.draws().node(index);
    const models::DrawRange range = models::rangeOf(node);
    const protocol::Event& draw = m_frame.draws().draw(range.last);
    const bool isDraw = node.kind == Kind::Draw;
    const bool hasDraws = range.first <= range.last;
    const bool selected = option.state.testFlag(QStyle::State_Selected);
    painter->save();
    if (selected)
        painter->fillRect(option.rect, option.palette.highlight());
    QRect area = option.rect.adjusted(2, 2, -4, -2);
    if (showsThumbnails && hasDraws) {
        const QRect picture(area.topLeft(), thumbnailSize(option.fontMetrics));
        const models::Thumbnails::Pair images = m_thumbnails.of(range.last);
        paintThumbnail(*painter, picture, isDraw ? images.closeUp : images.whole);
        area.setLeft(picture.right() + 7);
    }
    const auto write = [&](const QRect& line, const QString& text, Tone tone,
                           Qt::Alignment side = Qt::AlignLeft) {
        painter->setPen(selected ? QColor(Qt::white) : colourOf(tone));
        painter->drawText(line, int(side | Qt::AlignVCenter),
                          painter->fontMetrics().elidedText(text.left(300).simplified(),
                                                            Qt::ElideRight, line.width()));
    };
    QRect first(area.left(), area.top() + (showsThumbnails ? 2 : 0), area.width(),
                option.fontMetrics.height());
    QRect second = first.translated(0, first.height());

    // A draw's bar is measured against the costliest draw, and a group's against the whole frame.
    if (const models::Profile& profile = m_frame.profile(); profile.hasTimes() && hasDraws) {
        const auto [time, shortest, longest] = profile.spreadOf(range.first, range.last);
        const double most =
            isDraw ? profile.longestTime() : profile.timeOf(1, m_frame.draws().drawCount());
        painter->fillRect(
            QRectF(area.left(), area.bottom() - 1, most > 0 ? area.width() * time / most : 0, 3),
            QColor(0xe8, 0x8a, 0x1a));
        QRect& line = showsThumbnails ? second : first;
        const QString text = QString("%1 ±%2").arg(
            models::millisecondsText(time),
            QLocale().toString(std::max(longest - time, time - shortest), 'f', time < 10 ? 3 : 1));
        write(line, text, Tone::Plain, Qt::AlignRight);
        line.adjust(0, 0, -option.fontMetrics.horizontalAdvance(text + "  "), 0);
    }
    const bool off = isDraw && m_frame.isSwitchedOff(range.last);
    const bool failed = isDraw && !draw.error.empty();
    if (showsThumbnails && isDraw)
        write(second, off ? tr("switched off") : toQt(failed ? draw.error : draw.parameters),
              failed ? Tone::Bad : Tone::Dim);
    else if (showsThumbnails && hasDraws)
        write(second,
              range.first == range.last ? tr("draw %1").arg(range.last)
                                        : tr("draws %1–%2").arg(range.first).arg(range.last),
              Tone::Dim);
    QFont font = option.font;
    font.setBold(!isDraw && node.kind != Kind::Marker);
    font.setItalic(node.kind == Kind::Marker);
    font.setStrikeOut(off);
    painter->setFont(font);
    write(first, isDraw ? QString::number(range.last) + ' ' + toQt(draw.call) : toQt(node.name),
          failed ? Tone::Bad : Tone::Plain);
    painter->restore();
}

} // namespace stillframe::client::views
