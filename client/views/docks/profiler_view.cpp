// The counters of each draw or group, as a table and a chart.
#include "client/models/files.h"
#include "client/views/view.h"
#include "client/views/widgets/counter_chart.h"
#include "protocol/forms/profile_forms.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QItemSelection>
#include <QItemSelectionModel>
#include <QTreeWidget>
#include <utility>

namespace stillframe::client::views {
namespace {

using models::CounterTable;

QStringList warningsInWords(const std::vector<std::string>& warnings) {
    QStringList sentences;
    for (const QString& warning : toQt(warnings))
        sentences << QObject::tr("Warning: %1").arg(warning);
    return sentences;
}

QString conditionsOf(const protocol::CounterTable& table) {
    const QMap<QString, QString> methods{{"WallClock", QObject::tr("the wall clock")},
                                         {"TimerQuery", QObject::tr("the GPU's timer")}};
    QStringList sentences;
    if (const QString method = toQt(table.timingMethod); !method.isEmpty())
        sentences << QObject::tr("Timed by %1%2.")
                         .arg(methods.value(method, method),
                              table.repeats == 1
                                  ? ""
                                  : QObject::tr("; each time is the median of %1 runs")
                                        .arg(table.repeats))
                  << toQt(table.timingReason);
    return (sentences + warningsInWords(table.warnings)).join(' ').trimmed();
}

QString readVerdict(const QByteArray& xml) {
    const auto judged = connection::readReply<protocol::JudgedBounds>(xml);
    const QString verdict = toQt(judged.verdict.bound + ". " + judged.verdict.reason);
    return (QStringList(verdict) + warningsInWords(judged.warnings)).join(' ');
}

// The dialog in which the user chooses what the profiler measures.
void pickCounters(QWidget* parent, models::Profile& profile) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Choose counters"));
    dialog->resize(760, 440);
    auto* list = named("counterList", new QTreeWidget);
    list->setHeaderLabels({QObject::tr("Counter"), QObject::tr("What it counts")});
    list->setRootIsDecorated(false);
    list->setWordWrap(true);
    list->setAlternatingRowColors(true);
    for (const protocol::Counter& counter : profile.counters()) {
        auto* item = new QTreeWidgetItem(list, {toQt(counter.name), toQt(counter.description)});
        item->setCheckState(0, profile.isChosen(counter) ? Qt::Checked : Qt::Unchecked);
        item->setToolTip(1, models::plainToolTip(toQt(counter.description)));
        if (list->topLevelItemCount() == 1) // the time is always measured
            item->setFlags(Qt::ItemIsEnabled);
    }
    list->resizeColumnToContents(0);
    const QList<QTreeWidgetItem*> items = list->findItems({}, Qt::MatchContains);

    QLineEdit* filter = newFilter("counterFilter", QObject::tr("Filter counters"));
    QObject::connect(filter, &QLineEdit::textChanged, list, [items](const QString& words) {
        const models::WordFilter wanted(words);
        for (QTreeWidgetItem* item : items)
            item->setHidden(!wanted.matches({item->text(0), item->text(1)}));
    });
    const auto checkShown = [items](Qt::CheckState state) {
        for (QTreeWidgetItem* item : items) {
            if (!item->isHidden() && item->flags().testFlag(Qt::ItemIsUserCheckable))
                item->setCheckState(0, state);
        }
    };
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(
        newButton("allCounters", QObject::tr("All"), {}, [=] { checkShown(Qt::Checked); }),
        QDialogButtonBox::ResetRole);
    buttons->addButton(
        newButton("noCounters", QObject::tr("None"), {}, [=] { checkShown(Qt::Unchecked); }),
        QDialogButtonBox::ResetRole);
    named("profileChosen", buttons->addButton(QObject::tr("Profile"), QDialogButtonBox::AcceptRole))
        ->setDefault(true);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [dialog, items, &profile] {
        QStringList names;
        for (const QTreeWidgetItem* item : items) {
            if (item->checkState(0) == Qt::Checked)
                names << item->text(0);
        }
        profile.choose(names);
        profile.run();
        dialog->accept();
    });
    auto* layout = new QVBoxLayout(dialog);
    for (QWidget* part : QList<QWidget*>{filter, list, buttons})
        layout->addWidget(part);
    dialog->open();
}

class ProfilerView : public View {
public:
    explicit ProfilerView(models::Session& owner) : View(owner, Follows::Capture) {
        addControls({m_run, m_pick, labelled(tr("Group by"), m_grouping), m_explain, m_export});
        setContent(newColumn({m_verdict, newSplitter(Qt::Vertical, {m_table, m_chart}, {5, 4}),
                              m_otherCalls, m_conditions},
                             1));
        m_verdict->hide();
        m_table->setSortingEnabled(true);
        m_table->sortByColumn(CounterTable::FirstCounter, Qt::DescendingOrder);
        m_chart->chosen = [this](int draw) { frame.select(draw); };

        connect(&m_profile, &models::Profile::changed, this, &ProfilerView::invalidate);
        connect(&m_profile, &models::Profile::started, this, &View::raiseRequested);
        connect(&frame, &models::CapturedFrame::selectionChanged, this, &ProfilerView::follow);
        connect(&frame, &models::CapturedFrame::replayChanged, m_verdict, &QWidget::hide);
        connect(&m_profile.table(), &QAbstractItemModel::modelReset, this, [this] {
            m_rowsAreNew = true;
            invalidate();
        });
        connect(m_grouping, &QComboBox::activated, this, [this](int choice) {
            m_profile.table().setGrouping(CounterTable::Grouping(choice));
        });
        connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
                [this](const QItemSelection& rows) {
                    if (!rows.empty())
                        frame.select(rows.front().topLeft().data(models::drawRole).toInt());
                });
    }

    QString curl() const override {
        return m_profile.isMeasured()
                   ? (session.link().curl(m_profile.request()) + '\n' + View::curl()).trimmed()
                   : QString();
    }

private:
    void forget() override { m_verdict->hide(); }

    void refresh() override {
        const CounterTable& table = m_profile.table();
        m_run->setEnabled(!m_profile.busy());
        m_pick->setEnabled(!m_profile.busy());
        m_export->setEnabled(table.rowCount() > 0);
        m_explain->setEnabled(m_profile.isMeasured());
        const auto run = [this] { m_profile.run(); };
        if (m_profile.busy() && !m_profile.hasFirstFigures())
            return showNotice({tr("Measuring each draw…")});
        if (!m_profile.problem().isEmpty())
            return showNotice({m_profile.problem(), tr("Try again"), run});
        if (frame.draws().drawCount() == 0)
            return showNotice({tr("This frame has no draws to measure.")});
        if (!m_profile.isMeasured())
            return showNotice({tr("Measure every draw, to see where the frame's time goes."),
                               tr("Profile"), run});
        if (table.rowCount() == 0)
            return showNotice({tr("This frame has no such groups. Group by something else.")});
        showContent(summary());
        listOtherCalls();
        m_conditions->setText(conditionsOf(table.measurements()));
        if (!std::exchange(m_rowsAreNew, false))
            return;
        m_table->resizeColumnsToContents();
        m_table->setColumnWidth(CounterTable::Name,
                                std::min(m_table->columnWidth(CounterTable::Name), 300));
        m_chart->showCounter(std::max(0, m_table->horizontalHeader()->sortIndicatorSection() -
                                             CounterTable::FirstCounter));
        follow();
        m_table->scrollToTop(); // what was sorted to the top is what the user is after
    }

    QString summary() const {
        if (m_profile.isOutdated())
            return tr("Measured before the replay was changed. Profile again.");
        QString text = tr("Measured in the replay");
        if (m_profile.hasTimes() && m_profile.hasFirstFigures())
            text = tr("In a first run, the draws take %1").arg(m_profile.spreadOfAll().text());
        else if (m_profile.hasTimes())
            text = tr("The draws take %1, other calls %2")
                       .arg(m_profile.spreadOfAll().text(), m_profile.spreadOfOtherCalls().text());
        if (const qint64 count = m_profile.table().measurements().experiments)
            return tr("With %1 on. %2").arg(models::counted(count, tr("experiment")), text);
        return text;
    }

    // Only those that matter beside the draws.
    void listOtherCalls() {
        constexpr qsizetype mostLines = 5;
        const double least =
            (m_profile.spreadOfAll().time + m_profile.spreadOfOtherCalls().time) / 50;
        QStringList lines;
        for (const protocol::CallCost& call : m_profile.table().measurements().otherCalls.value_or(
                 std::vector<protocol::CallCost>())) {
            const models::Spread spread = models::Spread::of(call.times);
            if (spread.time < least || lines.size() == mostLines)
                break;
            const QString what = spread.text() + ": " + toQt(call.call);
            lines << (call.count == 1
                          ? tr("%1, at draw %2").arg(what, QString::number(call.draw))
                          : what + ", " + models::counted(qint64(call.count), tr("call")));
        }
        m_otherCalls->setText(lines.join('\n'));
        m_otherCalls->setVisible(!lines.empty());
    }

    void follow() {
        if (m_table->currentIndex().data(models::drawRole) != frame.selected())
            showRow(*m_table, m_profile.table().indexOfDraw(frame.selected()));
    }

    void explain() {
        const int draw = frame.selected();
        const auto tell = [this, draw](const QString& text) {
            m_verdict->setText(tr("What bounds draw %1: %2").arg(QString::number(draw), text));
            m_verdict->show();
        };
        tell("…");
        lane().get({session.root() + "FP/Bounds.xml=" + QString::number(draw),
                    tr("Trying the draw in four ways"), true},
                   readVerdict, tell,
                   [tell](const connection::Failure& failure) { tell(failure.message); });
    }

    void exportTable() {
        chooseFile(this, FileMode::Save, tr("Export the table"), tr("CSV files (*.csv)"),
                   "counters.csv", [this, csv = m_profile.table().csv()](const QString& path) {
                       m_writer.run([csv, path] { return models::writeFile(path, csv()); },
                                    [this](const QString& problem) { session.report(problem); });
                   });
    }

    models::Profile& m_profile = frame.profile();
    connection::Worker m_writer;
    bool m_rowsAreNew = true;
    QPushButton* m_run = newButton("runProfile", tr("Profile"), tr("Measure every draw (Ctrl+R)"),
                                   [this] { m_profile.run(); });
    QPushButton* m_pick =
        newButton("pickCounters", tr("Counters…"), tr("Choose what to measure"),
                  [this] { m_profile.listCounters([this] { pickCounters(this, m_profile); }); });
    QComboBox* m_grouping =
        newChoice("grouping",
                  {{tr("Nothing"), ""}, {tr("Pass"), ""}, {tr("Marker"), ""}, {tr("Program"), ""}});
    QPushButton* m_explain = newButton(
        "explain", tr("Why is this draw slow?"),
        tr("Time the selected draw with tiny textures, a trivial shader and a single pixel"),
        [this] { explain(); });
    QPushButton* m_export =
        newButton("exportCsv", tr("Export CSV…"), tr("Save the table as it is shown"),
                  [this] { exportTable(); });
    QLabel* m_verdict = wrappedLabel("verdict");
    QTableView* m_table = newTable("counters", &m_profile.table());
    CounterChart* m_chart = new CounterChart(m_profile.table());
    QLabel* m_otherCalls = wrappedLabel("otherCalls");
    QLabel* m_conditions = wrappedLabel("timing");
};

} // namespace

View* newProfilerView(models::Session& session) {
    return new ProfilerView(session);
}

} // namespace stillframe::client::views
