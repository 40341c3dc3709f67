#include "client/views/widgets/binding_table.h"

#include <QHeaderView>
#include <QScrollBar>

namespace stillframe::client::views {

BindingTable::BindingTable(const char* name, protocol::Section section, models::Session& session)
    : m_section(section), m_session(session) {
    setObjectName(name);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(SingleSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setWordWrap(false);
    setAlternatingRowColors(true);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(0);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    connect(this, &QTableWidget::itemActivated, this,
            [this](const QTableWidgetItem* item) { activate(*item, false); });
    connect(this, &QTableWidget::itemClicked, this,
            [this](const QTableWidgetItem* item) { activate(*item, true); });
}

void BindingTable::activate(const QTableWidgetItem& item, bool onlyLinks) {
    if (const QVariant position = item.data(Qt::UserRole); position.isValid())
        if (const ValueCell cell = m_cells.at(position.toInt()); cell.isResource || !onlyLinks)
            cell.activate(*this, m_session);
}

int BindingTable::showStage(int draw, const protocol::Stage& stage, const Wanted& wanted) {
    constexpr std::size_t mostRows = 256;
    std::vector<models::Binding> bindings = models::bindingsOf(stage);
    std::erase_if(bindings, [&](const models::Binding& one) {
        return one.section != m_section || std::ranges::none_of(one.values, wanted);
    });
    const std::size_t all = bindings.size();
    bindings.resize(std::min(all, mostRows));
    QStringList columns{m_section == protocol::Section::Textures ? tr("Textures") : tr("Buffers"),
                        "resource"};
    for (const models::Binding& binding : bindings)
        for (const protocol::Property& value : binding.values)
            if (const QString name = toQt(value.name);
                wanted(value) && name != "label" && !columns.contains(name))
                columns.insert(models::findingAbout(m_session.focus().findings(), draw, value)
                                   ? 2
                                   : columns.size(),
                               name);
    clear();
    m_cells.clear();
    setRowCount(int(bindings.size()));
    setColumnCount(int(columns.size()));
    setHorizontalHeaderLabels(columns);
    for (int row = 0; row < rowCount(); ++row) {
        setItem(row, 0, new QTableWidgetItem(toQt(bindings[row].slot)));
        for (const protocol::Property& value : bindings[row].values) {
            const auto column = int(columns.indexOf(toQt(value.name), 1));
            if (column < 0)
                continue;
            const ValueCell& cell = m_cells.emplace_back(m_session, draw, stage, value);
            auto* item = new QTableWidgetItem(cell.text);
            item->setData(Qt::UserRole, int(m_cells.size() - 1));
            item->setData(Qt::BackgroundRole, cell.background);
            item->setData(Qt::ForegroundRole, cell.foreground);
            item->setToolTip(cell.toolTip);
            setItem(row, column, item);
        }
    }
    if (all > mostRows) {
        insertRow(rowCount());
        setItem(rowCount() - 1, 0,
                new QTableWidgetItem(tr("%L1 more: use the filter").arg(all - mostRows)));
    }
    resizeColumnsToContents();
    const int height = horizontalHeader()->sizeHint().height() +
                       horizontalScrollBar()->sizeHint().height() + 2 * frameWidth();
    setMaximumHeight(height + rowCount() * rowHeight(0));
    setMinimumHeight(height + std::min(rowCount(), 2) * rowHeight(0));
    setVisible(all != 0);
    return int(all);
}

} // namespace stillframe::client::views
