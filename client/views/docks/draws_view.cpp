// The tree of passes, markers and draws.
#include "client/views/view.h"
#include "client/views/widgets/draw_delegate.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QContextMenuEvent>
#include <QItemSelection>
#include <QMenu>
#include <QPaintEvent>
#include <QResizeEvent>
#include <QSettings>
#include <QTreeView>

namespace stillframe::client::views {
namespace {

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
        using connection::withArgument;
        if (!currentIndex().isValid())
            return;
        const models::DrawRange range = models::rangeOf(m_frame.draws().node(currentIndex()));
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->addAction(range.first == range.last ? tr("Switch off this draw")
                                                  : tr("Switch off these draws"),
                        this,
                        [this, range] {
                            m_frame.experiment(
                                withArgument(withArgument("SwitchOff", "draw", range.first), "last",
                                             range.last));
                        })
            ->setEnabled(range.first <= range.last && m_session.offers("FD/Experiments/SwitchOff"));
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
        filter->setToolTip(tr("Words to find in a call, its arguments, its program or a marker"));
        auto* thumbnails = named("thumbnails", new QCheckBox(tr("Thumbnails")));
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
