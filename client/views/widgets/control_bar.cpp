#include "client/views/widgets/control_bar.h"

#include <QBoxLayout>
#include <QLayout>
#include <QLayoutItem>

namespace stillframe::client::views {
namespace {

class WrappingLayout : public QHBoxLayout {
public:
    using QHBoxLayout::QHBoxLayout;

    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override { return arrange({0, 0, width, 0}, false); }
    int minimumHeightForWidth(int width) const override { return heightForWidth(width); }
    void setGeometry(const QRect& area) override {
        QLayout::setGeometry(area); // NOLINT(bugprone-parent-virtual-call): the box would not wrap
        arrange(area, true);
    }
    QSize sizeHint() const override { return minimumSize(); }
    QSize minimumSize() const override {
        QSize size(0, 0);
        for (int at = 0; at < count(); ++at)
            size = size.expandedTo(itemAt(at)->minimumSize());
        return size;
    }
    QSize maximumSize() const override { return {QLAYOUTSIZE_MAX, QLAYOUTSIZE_MAX}; }

private:
    // Returns the height that it takes.
    int arrange(const QRect& area, bool place) const {
        constexpr int across = 8;
        constexpr int down = 4;
        int lineHeight = 0;
        for (int at = 0; at < count(); ++at)
            lineHeight = std::max(lineHeight, itemAt(at)->sizeHint().height());
        QPoint next;
        for (int at = 0; at < count(); ++at) {
            QLayoutItem* item = itemAt(at);
            if (item->isEmpty())
                continue;
            const QSize size = item->sizeHint();
            if (next.x() > 0 && next.x() + size.width() > area.width())
                next = {0, next.y() + lineHeight + down};
            if (place)
                item->setGeometry(
                    {area.topLeft() + next + QPoint(0, (lineHeight - size.height()) / 2), size});
            next.rx() += size.width() + across;
        }
        return next.y() + lineHeight;
    }
};

} // namespace

ControlBar::ControlBar() {
    (new WrappingLayout(this))->setContentsMargins({});
}

void ControlBar::add(const QList<QWidget*>& controls) {
    for (QWidget* control : controls)
        layout()->addWidget(control);
}

} // namespace stillframe::client::views
