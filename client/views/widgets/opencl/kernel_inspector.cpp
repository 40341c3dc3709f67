#include "client/views/widgets/opencl/kernel_inspector.h"

#include <QHeaderView>

namespace stillframe::client::views {
namespace {

using connection::Variable;
using connection::withArguments;

enum Page { VariablesPage, AcrossPage, MemoryPage };

} // namespace

KernelInspector::KernelInspector(connection::RequestLane& variablesLane,
                                 connection::RequestLane& acrossLane,
                                 connection::RequestLane& memoryLane)
    : m_variablesLane(variablesLane), m_acrossLane(acrossLane),
      m_memoryRows(new RowPages(memoryLane)) {
    setObjectName("kernelInspector");
    m_acrossRows->setParent(this);
    m_tree->setToolTip(tr("Double-click a variable to see it across the work-group"));
    m_treePane->setContent(m_tree);
    m_acrossTable->horizontalHeader()->setStretchLastSection(true);
    m_acrossPane->setContent(m_acrossTable);
    addTab(newColumn({m_watch, m_treePane}, 1), tr("Variables"));
    addTab(newColumn({m_acrossName, m_acrossPane}, 1), tr("Across the group"));
    addTab(newColumn({m_memory, m_memoryRows}, 1), tr("Memory"));

    connect(this, &QTabWidget::currentChanged, this, &KernelInspector::refresh);
    for (QLineEdit* field : {m_watch, m_acrossName}) {
        connect(field, &QLineEdit::returnPressed, this, &KernelInspector::refresh);
        connect(field, &QLineEdit::textChanged, this, [this](const QString& text) {
            if (text.isEmpty())
                refresh();
        });
    }
    connect(m_memory, &QComboBox::activated, this, [this] { readMemory(false); });
    m_tree->chosen = [this](const QString& expression) {
        m_acrossName->setText(expression);
        setCurrentIndex(AcrossPage);
    };
    connect(m_acrossTable, &QTableView::doubleClicked, this, [this](const QModelIndex& cell) {
        itemChosen(cell.siblingAtColumn(0).data().toString());
    });
}

void KernelInspector::setMemories(const QStringList& names) {
    m_memory->clear();
    m_memory->addItems(names);
    m_tree->clear();
    m_routes.clear();
    setTabEnabled(MemoryPage, !names.empty());
}

void KernelInspector::showMoment(const QString& routes, int frame) {
    const bool samePlace = routes == m_routes;
    m_routes = routes;
    m_frame = frame;
    if (!samePlace && currentIndex() == MemoryPage)
        return readMemory(false);
    refresh();
}

void KernelInspector::refresh() {
    if (m_routes.isEmpty())
        return;
    if (currentIndex() == MemoryPage) {
        readMemory(true);
    } else if (m_frame < 0) {
        m_variablesLane.cancel();
        m_acrossLane.cancel();
        for (Pane* pane : {m_treePane, m_acrossPane})
            pane->showNotice(
                {tr("The work-item has finished. Memory shows what its group wrote.")});
    } else {
        currentIndex() == VariablesPage ? readVariables() : readAcross();
    }
}

void KernelInspector::readMemory(bool keepPlace) {
    m_memoryRows->showRows(
        connection::withArgument(m_routes + "Memory.xml", "name", m_memory->currentText()),
        keepPlace);
}

void KernelInspector::readVariables() {
    m_variablesLane.get(
        {withArguments(m_routes + "Variables.xml", {{"frame", m_frame}, {"name", m_watch->text()}}),
         tr("Reading the variables")},
        connection::readKernelVariables,
        [this](const std::vector<Variable>& variables) {
            m_tree->setVariables(variables);
            m_treePane->showContent();
        },
        [this](const connection::Failure& failure) { m_treePane->showNotice({failure.message}); });
}

void KernelInspector::readAcross() {
    if (m_acrossName->text().trimmed().isEmpty())
        return m_acrossPane->showNotice(
            {tr("Name a variable, or double-click one under Variables.")});
    m_acrossLane.get(
        {withArguments(m_routes + "Across.xml",
                       {{"frame", m_frame}, {"name", m_acrossName->text()}}),
         tr("Running the work-group")},
        connection::readAcrossGroup,
        [this](connection::Rows rows) {
            m_acrossRows->setRows(std::move(rows));
            m_acrossPane->showContent();
        },
        [this](const connection::Failure& failure) {
            m_acrossPane->showNotice({failure.message});
        });
}

QString KernelInspector::describe(const QString& expression) {
    return m_tree->isVisible() && !m_variablesLane.busy() ? m_tree->describe(expression)
                                                          : QString();
}

} // namespace stillframe::client::views
