// Where the selected frame's time went in the program.
#include "client/connection/replies.h"
#include "client/models/plain_text.h"
#include "client/views/view.h"
#include "protocol/forms/frame_forms.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace stillframe::client::views {
namespace {

using protocol::TimeSpentOn;

constexpr int drawRole = Qt::UserRole;

class TimeView : public View {
public:
    explicit TimeView(models::Session& owner) : View(owner, Follows::Capture) {
        m_tree->setHeaderLabels({tr("Time"), tr("Share"), tr("Spent on")});
        m_tree->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        m_tree->setUniformRowHeights(true);
        setContent(m_tree);
        connect(&frame, &models::CapturedFrame::frameChanged, this, &TimeView::invalidate);
        connect(m_tree, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item) {
            if (const int draw = item->data(0, drawRole).toInt())
                frame.select(draw);
        });
        raiseAtAlarm(protocol::Alarm::Slow);
    }

private:
    void refresh() override {
        fetch({session.root() + frame.ofFrame("FC/TimeSpent.xml"), tr("Reading the times")},
              connection::readReply<protocol::TimeSpent>,
              [this](const protocol::TimeSpent& spent) { take(spent); });
    }

    void addList(const QString& title, const std::vector<TimeSpentOn>& places, double whole) {
        if (places.empty())
            return;
        auto* list = new QTreeWidgetItem(m_tree, {title});
        list->setFirstColumnSpanned(true);
        for (const TimeSpentOn& place : places) {
            const QString text = toQt(protocol::textOf(place));
            auto* item = new QTreeWidgetItem(
                list, {models::millisecondsText(place.milliseconds),
                       QLocale().toString(100 * place.milliseconds / whole, 'f', 1) + '%', text});
            item->setToolTip(2, models::plainToolTip(text));
            item->setData(0, drawRole, place.draw);
            for (const QString& line : toQt(place.stack))
                new QTreeWidgetItem(item, {"", "", tr("at %1").arg(line)});
        }
        list->setExpanded(true);
        list->child(0)->setExpanded(true);
    }

    void take(const protocol::TimeSpent& spent) {
        m_tree->clear();
        addList(tr("By kind"), spent.kinds, spent.milliseconds);
        addList(tr("By call"), spent.places, spent.milliseconds);
        addList(tr("Meanwhile, on other threads"), spent.otherThreads, spent.milliseconds);
        showContent(tr("Frame %1 took %2 in the program")
                        .arg(spent.frame)
                        .arg(models::millisecondsText(spent.milliseconds)));
    }

    QTreeWidget* m_tree = named("timeSpent", new QTreeWidget);
};

} // namespace

View* newTimeView(models::Session& session) {
    return new TimeView(session);
}

} // namespace stillframe::client::views
