// The tree of passes, markers and draws.
#include "client/models/thumbnails.h"
#include "client/views/view.h"
#include "client/views/widgets/theme.h"

#include <QAbstractItemDelegate>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QContextMenuEvent>
#include <QItemSelection>
#include <QMenu>
#include <QPaintEvent>
#include <QPainter>
#include <QResizeEvent>
#include <QSettings>
#include <QStyle>
#include <QStyleOptionViewItem>
#include <QTreeView>

namespace stillframe::client::views {
namespace {

// Paints a row of the draw tree: a thumbnail, a line of text and a bar for its cost.
class DrawDelegate : public QAbstractItemDelegate {
public:
    DrawDelegate(models::CapturedFrame& frame, const models::Thumbnails& thumbnails,
                 QObject* parent)
        : QAbstractItemDelegate(parent), m_frame(frame), m_thumbnails(thumbnails) {}

    static QSize thumbnailSize(const QFontMetrics& metrics) {
        const int height = metrics.height() + 8;
        return {height * 4 / 3, height};
    }

    QSize sizeHint(const QStyleOptionViewItem& option,
                   const QModelIndex& /*index*/) const override {
        return {100, showsThumbnails ? thumbnailSize(option.fontMetrics).height() + 2
                                     : option.fontMetrics.height() + 4};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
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
        QRect area = option.rect.adjusted(2, 1, -4, -1);
        if (showsThumbnails && hasDraws) {
            const QRect picture(area.topLeft(), thumbnailSize(option.fontMetrics));
            const models::Thumbnails::Pair images = m_thumbnails.of(range.last);
            paintThumbnail(*painter, picture, isDraw ? images.closeUp : images.whole);
            area.setLeft(picture.right() + 7);
        }
        // Each takes its room from what is left of the line.
        const auto write = [&](const QString& text, Tone tone, Qt::Alignment side = Qt::AlignLeft) {
            const QString fitted = painter->fontMetrics().elidedText(text.left(300).simplified(),
                                                                     Qt::ElideRight, area.width());
            painter->setPen(selected ? QColor(Qt::white) : colourOf(tone));
            painter->drawText(area, int(side | Qt::AlignVCenter), fitted);
            const int taken =
                std::min(painter->fontMetrics().horizontalAdvance(fitted + "  "), area.width());
            area.adjust(side == Qt::AlignLeft ? taken : 0, 0, side == Qt::AlignLeft ? 0 : -taken,
                        0);
        };

        // A draw's bar is measured against the costliest draw, and a group's against the whole
        // frame.
        if (const models::Profile& profile = m_frame.profile();
            profile.isTimed(range.first, range.last)) {
            const double time = profile.timeOf(range.first, range.last);
            const double most = isDraw ? profile.longestTime() : profile.spreadOfAll().time;
            painter->fillRect(QRectF(area.left(), area.bottom() - 1,
                                     most > 0 ? area.width() * time / most : 0, 2),
                              QColor(0xe8, 0x8a, 0x1a));
            const QString text = models::millisecondsText(time);
            write(area.width() < 36 * option.fontMetrics.averageCharWidth()
                      ? text
                      : m_frame.profile().spreadOf(range.first, range.last).text(),
                  Tone::Dim, Qt::AlignRight);
        }
        const bool off = isDraw && m_frame.isSwitchedOff(range.last);
        const bool failed = isDraw && !draw.error.empty();
        QFont font = option.font;
        font.setBold(!isDraw && node.kind != Kind::Marker);
        font.setItalic(node.kind == Kind::Marker);
        font.setStrikeOut(off);
        painter->setFont(font);
        if (isDraw) {
            const QString mark = m_frame.resources().markOf(range.last);
            write(QString::number(range.last), Tone::Dim);
            write(mark.isEmpty() ? toQt(draw.call) : mark, failed ? Tone::Bad : Tone::Plain);
            write(toQt(failed ? draw.error : draw.parameters), failed ? Tone::Bad : Tone::Dim);
        } else {
            write(toQt(node.name), Tone::Plain);
            painter->setFont(option.font);
            if (range.first < range.last)
                write(QString("%1–%2").arg(range.first).arg(range.last), Tone::Dim);
        }
        painter->restore();
    }

    bool showsThumbnails = true;

private:
    models::CapturedFrame& m_frame;
    const models::Thumbnails& m_thumbnails;
};

class DrawList : public QTreeView {
public:
    explicit DrawList(models::Session& session)
        : m_session(session), m_frame(session.frame()), m_thumbnails(session),
          m_delegate(new DrawDelegate(m_frame, m_thumbnails, this)) {
        setObjectName("draws");
        setModel(&m_frame.draws());
        setItemDelegate(m_delegate);
        setUniformRowHeights(true);
        setHeaderHidden(true);
        setIndentation(12);
        const auto repaint = [this] { viewport()->update(); };
        connect(&m_thumbnails, &models::Thumbnails::arrived, this, repaint);
        connect(&m_frame, &models::CapturedFrame::resourcesChanged, this, repaint);
        connect(&m_frame.profile(), &models::Profile::changed, this, repaint);
        connect(&m_frame, &models::CapturedFrame::selectionChanged, this, &DrawList::follow);
        connect(model(), &QAbstractItemModel::modelReset, this, [this] {
            expandAll();
            follow();
        });
    }

    void showThumbnails(bool shown) {
        m_delegate->showsThumbnails = shown;
        doItemsLayout();
        scrollTo(currentIndex());
    }

    // A group's row stays chosen while it stands for the selected draw.
    void follow() {
        if (currentIndex().data(models::drawRole) != m_frame.selected())
            showRow(*this, m_frame.draws().indexOfDraw(m_frame.selected()));
    }

private:
    void selectionChanged(const QItemSelection& selected,
                          const QItemSelection& deselected) override {
        QTreeView::selectionChanged(selected, deselected);
        if (!selected.empty())
            m_frame.select(selected.front().topLeft().data(models::drawRole).toInt());
    }

    void resizeEvent(QResizeEvent* event) override {
        QTreeView::resizeEvent(event);
        scrollTo(currentIndex());
    }

    void paintEvent(QPaintEvent* event) override {
        QTreeView::paintEvent(event);
        std::vector<int> seen;
        for (QModelIndex row = indexAt({});
             m_delegate->showsThumbnails && row.isValid() && visualRect(row).top() < height();
             row = indexBelow(row))
            seen.push_back(row.data(models::drawRole).toInt());
        m_thumbnails.want(seen, DrawDelegate::thumbnailSize(fontMetrics()) * devicePixelRatioF());
        if (model()->rowCount() == 0)
            QPainter(viewport())
                .drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap,
                          m_frame.draws().drawCount() == 0
                              ? tr("This frame has no draws. Press Step frame for the next.")
                              : tr("No draw matches the filter."));
    }

    void contextMenuEvent(QContextMenuEvent* event) override {
        if (!currentIndex().isValid())
            return;
        const models::DrawRange range = models::rangeOf(m_frame.draws().node(currentIndex()));
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        const QString title =
            range.first == range.last ? tr("Switch off this draw") : tr("Switch off these draws");
        QAction* switchOff = menu->addAction(title, this, [this, range] {
            m_frame.experiment(connection::withArguments(
                "SwitchOff", {{"draw", range.first}, {"last", range.last}}));
        });
        switchOff->setEnabled(range.first <= range.last &&
                              m_session.offers("FD/Experiments/SwitchOff"));
        menu->addAction(tr("Copy the call"), this, [draw = m_frame.draws().draw(range.last)] {
            QApplication::clipboard()->setText(toQt(draw.call + '(' + draw.parameters + ')'));
        });
        menu->addAction(tr("Collapse all"), this, &QTreeView::collapseAll);
        menu->addAction(tr("Expand all"), this, &QTreeView::expandAll);
        menu->popup(event->globalPos());
    }

    models::Session& m_session;
    models::CapturedFrame& m_frame;
    models::Thumbnails m_thumbnails;
    DrawDelegate* m_delegate;
};

class DrawsView : public View {
public:
    explicit DrawsView(models::Session& owner) : View(owner, Follows::Capture) {
        QLineEdit* filter = newFilter("drawFilter", tr("Filter draws"));
        filter->setToolTip(tr("Words to find in a call, its arguments, what it reads or a marker"));
        auto* thumbnails = named("thumbnails", new QCheckBox(tr("Pictures")));
        thumbnails->setToolTip(tr("A draw's shows the part of its target that it changed"));
        addControls({filter, thumbnails});
        setContent(m_list);
        thumbnails->setChecked(QSettings().value("thumbnails", true).toBool());
        m_list->showThumbnails(thumbnails->isChecked());
        connect(filter, &QLineEdit::textChanged, this,
                [this](const QString& words) { frame.draws().setFilter(words); });
        connect(thumbnails, &QCheckBox::toggled, this, [this](bool shown) {
            QSettings().setValue("thumbnails", shown);
            m_list->showThumbnails(shown);
        });
    }

    QString curl() const override {
        return session.link().curl({session.root() + "FD/Outline.xml"});
    }

private:
    void refresh() override {
        showContent(tr("%L1 in all").arg(frame.draws().drawCount()));
        m_list->follow();
    }

    DrawList* m_list = new DrawList(session);
};

} // namespace

View* newDrawsView(models::Session& session) {
    return new DrawsView(session);
}

} // namespace stillframe::client::views
