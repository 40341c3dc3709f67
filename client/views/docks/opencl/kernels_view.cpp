// What each kernel and kind of transfer has cost so far, and a row for each command.
#include "client/connection/opencl/journal_replies.h"
#include "client/models/plain_text.h"
#include "client/views/view.h"
#include "client/views/widgets/row_pages.h"

#include <utility>

namespace stillframe::client::views {
namespace {

constexpr int refreshMilliseconds = 2000;

class KernelsView : public View {
public:
    explicit KernelsView(models::Session& owner) : View(owner, Follows::Process) {
        m_totals->setParent(this);
        m_commands->decode = connection::readCommandRows;
        addControls({m_debug,
                     newButton("refreshKernels", tr("Refresh"), {}, [this] { invalidate(); }),
                     newButton("exportKernels", tr("Save as CSV…"),
                               tr("A row for each kernel and transfer"), [this] { save(); })});
        setContent(
            newSplitter(Qt::Vertical, {newColumn({m_table, m_notes}, 0), m_commands}, {1, 2}));
        choose({}, 0);
        connect(m_table, &QTableView::pressed, this, [this](const QModelIndex& cell) {
            const QStringList& cells = m_totals->rows().cells[cell.row()];
            choose(cells[1] == "kernel" ? cells[0] : "", 0);
        });
        connect(m_table, &QTableView::doubleClicked, m_debug, &QPushButton::click);
        connect(m_commands, &RowPages::rowChosen, this, [this](int row) {
            if (row < 0)
                return;
            const connection::Rows& rows = m_commands->rows();
            const QStringList& cells = rows.cells[row - rows.first];
            const qint64 dispatch = cells.value(rows.columns.indexOf("Dispatch")).toLongLong();
            choose(dispatch > 0 ? cells[0] : "", dispatch);
        });
        followState();
        connect(&m_timer, &QTimer::timeout, this, [this] {
            if (inSight() && session.state() == models::Session::State::Running && !lane().busy())
                readTotals({});
        });
        m_timer.start(refreshMilliseconds);
    }

private:
    void choose(const QString& kernel, qint64 dispatch) {
        m_kernel = kernel;
        m_dispatch = dispatch;
        m_debug->setEnabled(!kernel.isEmpty());
        m_debug->setText(kernel.isEmpty() ? tr("Debug a kernel")
                         : dispatch == 0  ? tr("Debug %1").arg(kernel)
                                         : tr("Debug dispatch %1 of %2").arg(dispatch).arg(kernel));
    }

    void refresh() override {
        if (!session.offers("FP/Kernels.xml"))
            return;
        readTotals(tr("Adding up the times"));
        m_commands->showRows(session.root() + "FP/Profiler.xml",
                             std::exchange(m_root, session.root()) == session.root());
    }

    void readTotals(const QString& activity) {
        fetch({session.root() + "FP/Kernels.xml", activity}, connection::readKernelTotals,
              [this](connection::Rows rows) {
                  m_notes->setText(rows.notes.join('\n'));
                  m_notes->setVisible(!rows.notes.empty());
                  showContent(models::counted(std::ssize(rows.cells), tr("method")));
                  m_totals->setRows(std::move(rows));
                  m_table->resizeColumnsToContents();
              });
    }

    void save() {
        chooseFile(
            this, FileMode::Save, tr("Save the rows"), tr("CSV (*.csv)"), "kernels.csv",
            [this](const QString& file) {
                m_saveLane.send(
                    {.path = session.root() + "FP/Profiler.csv",
                     .activity = tr("Saving the rows"),
                     .file = file},
                    [] {},
                    [this](const connection::Failure& failure) { session.reportFailure(failure); });
            });
    }

    QString m_root;
    QString m_kernel;
    qint64 m_dispatch = 0;
    QTimer m_timer;
    connection::RequestLane m_saveLane{session.link()};
    models::RowTable* m_totals = new models::RowTable;
    QTableView* m_table = newTable("kernels", m_totals);
    QLabel* m_notes = wrappedLabel("kernelNotes");
    RowPages* m_commands = new RowPages(newLane());
    QPushButton* m_debug =
        newButton("debugKernel", {},
                  tr("Capture its next dispatch; for one that is past, launch the program again"),
                  [this] { session.captureKernel(m_kernel, m_dispatch); });
};

} // namespace

View* newKernelsView(models::Session& session) {
    return new KernelsView(session);
}

} // namespace stillframe::client::views
