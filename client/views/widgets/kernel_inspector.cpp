#include "client/views/widgets/kernel_inspector.h"

#include "client/models/plain_text.h"
#include "client/views/widgets/theme.h"

#include <QHeaderView>
#include <QScrollBar>

namespace stillframe::client::views {
namespace {

using connection::KernelVariable;
using connection::withArgument;

enum Page { VariablesPage, AcrossPage, MemoryPage };
enum Column { NameColumn, ValueColumn, TypeColumn };

} // namespace

KernelInspector::KernelInspector(connection::RequestLane& variablesLane,
                                 connection::RequestLane& acrossLane,
                                 connection::RequestLane& memoryLane)
    : m_variablesLane(variablesLane), m_acrossLane(acrossLane),
      m_memoryRows(new RowPages(memoryLane)) {
    setObjectName("kernelInspector");
    m_acrossRows->setParent(this);
    m_tree->setHeaderLabels({tr("Name"), tr("Value"), tr("Type")});
    m_tree->setUniformRowHeights(true);
    m_tree->setExpandsOnDoubleClick(false);
    m_tree->setColumnWidth(NameColumn, 20 * fontMetrics().averageCharWidth());
    m_tree->setColumnWidth(ValueColumn, 30 * fontMetrics().averageCharWidth());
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
    connect(m_memory, &QComboBox::activated, this, [this] {
        m_memoryRows->showRows(
            withArgument(m_routes + "Memory.xml", "name", m_memory->currentText()), false);
    });
    connect(m_tree, &QTreeWidget::itemDoubleClicked, this, [this](const QTreeWidgetItem* row) {
        m_acrossName->setText(row->data(NameColumn, Qt::UserRole).toString());
        setCurrentIndex(AcrossPage);
    });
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
        return m_memoryRows->showRows(
            withArgument(m_routes + "Memory.xml", "name", m_memory->currentText()), false);
    refresh();
}

void KernelInspector::refresh() {
    if (m_routes.isEmpty())
        return;
    if (currentIndex() == MemoryPage) {
        m_memoryRows->showRows(
            withArgument(m_routes + "Memory.xml", "name", m_memory->currentText()), true);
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

void KernelInspector::readVariables() {
    m_variablesLane.get(
        {withArgument(withArgument(m_routes + "Variables.xml", "frame", m_frame), "name",
                      m_watch->text()),
         tr("Reading the variables")},
        connection::readKernelVariables,
        [this](const std::vector<KernelVariable>& variables) { takeVariables(variables); },
        [this](const connection::Failure& failure) { m_treePane->showNotice({failure.message}); });
}

void KernelInspector::readAcross() {
    if (m_acrossName->text().trimmed().isEmpty())
        return m_acrossPane->showNotice(
            {tr("Name a variable, or double-click one under Variables.")});
    m_acrossLane.get(
        {withArgument(withArgument(m_routes + "Across.xml", "frame", m_frame), "name",
                      m_acrossName->text()),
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

// What was open stays open, and what has changed stands out.
void KernelInspector::takeVariables(const std::vector<KernelVariable>& variables) {
    QMap<QString, std::pair<QString, bool>> earlier;
    for (QTreeWidgetItemIterator row(m_tree); *row != nullptr; ++row)
        earlier[(*row)->data(NameColumn, Qt::UserRole).toString()] = {(*row)->text(ValueColumn),
                                                                      (*row)->isExpanded()};
    const int scrolled = m_tree->verticalScrollBar()->value();
    m_tree->clear();
    for (const KernelVariable& variable : variables)
        addVariable(m_tree->invisibleRootItem(), variable, variable.name, earlier);
    m_tree->doItemsLayout();
    m_tree->verticalScrollBar()->setValue(scrolled);
    m_treePane->showContent();
}

void KernelInspector::addVariable(QTreeWidgetItem* parent, const KernelVariable& variable,
                                  const QString& expression,
                                  const QMap<QString, std::pair<QString, bool>>& earlier) {
    auto* row = new QTreeWidgetItem(parent, {variable.name, variable.value, variable.type});
    row->setData(NameColumn, Qt::UserRole, expression);
    row->setToolTip(ValueColumn, models::plainToolTip(variable.value));
    if (earlier.contains(expression) && earlier[expression].first != variable.value)
        row->setForeground(ValueColumn, colourOf(Tone::Accent));
    else if (variable.value.startsWith('<'))
        row->setForeground(ValueColumn, colourOf(Tone::Dim));
    for (const KernelVariable& member : variable.members)
        addVariable(row, member,
                    expression + (member.name.startsWith('[') ? "" : ".") + member.name, earlier);
    row->setExpanded(earlier.value(expression).second);
}

} // namespace stillframe::client::views
