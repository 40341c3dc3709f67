#include "client/views/window/workspace.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QKeySequence>
#include <QSettings>
#include <QTabWidget>
#include <QToolButton>
#include <QToolTip>
#include <utility>

namespace stillframe::client::views {
namespace {

constexpr int layoutVersion = 1;

void reveal(QDockWidget& dock) {
    dock.show();
    dock.raise();
}

QToolButton* newTitleButton(const char* name, const QString& text, const QString& tip) {
    auto* button = named(name, new QToolButton);
    button->setText(text);
    button->setToolTip(tip);
    button->setAutoRaise(true);
    return button;
}

} // namespace

Workspace::Workspace(models::Session& session, QMenu& menu) : m_session(session) {
    setWindowFlags(Qt::Widget);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    for (const ViewEntry& entry : viewList())
        addView(entry, menu);
    menu.addSeparator();
    named("resetLayout", menu.addAction(tr("Reset the layout"), this, [this] {
        resetLayout();
        offerViews();
    }));
    connect(&session, &models::Session::commandsChanged, this, &Workspace::offerViews);
    connect(&session, &models::Session::processesChanged, this, &Workspace::offerViews);
}

void Workspace::addView(const ViewEntry& entry, QMenu& menu) {
    View* view = named(entry.name + QString("View"), entry.make(m_session));
    auto* dock = named(entry.name + QString("Dock"), new QDockWidget(tr(entry.title), this));
    dock->setWidget(view);
    dock->setTitleBarWidget(newTitleBar(entry, *dock, *view));
    QAction* action = named(entry.name + QString("Action"),
                            menu.addAction(tr(entry.title), dock, [dock] { reveal(*dock); }));
    if (const auto number = m_docks.size(); number >= 1 && number <= 9)
        action->setShortcut(QKeySequence(QString("Ctrl+%1").arg(number)));
    m_docks.push_back({&entry, dock, action});
    connect(dock, &QDockWidget::visibilityChanged, view, &View::setInSight);
    connect(view, &View::raiseRequested, action, &QAction::trigger);
}

QWidget* Workspace::newTitleBar(const ViewEntry& entry, QDockWidget& dock, View& view) {
    QLabel* caption = elidedLabel("caption");
    QToolButton* copy = newTitleButton("copyCurl", tr("Copy as curl"),
                                       tr("Copy the command that fetches what this view shows"));
    QToolButton* close =
        newTitleButton("closeView", "×", tr("Close this view; the View menu brings it back"));
    close->setAccessibleName(tr("Close"));
    auto* bar = new QWidget;
    QBoxLayout* layout = layOutRow(bar, {caption, copy, close}, 0);
    layout->setContentsMargins(6, 1, 2, 0);
    layout->setSpacing(0);

    // A tab already has the title.
    const auto retitle = [this, caption, &dock, &view] {
        const bool hasTab = !tabifiedDockWidgets(&dock).empty();
        const QString text = view.caption();
        caption->setText(text.isEmpty() ? dock.windowTitle()
                         : hasTab       ? text
                                        : dock.windowTitle() + ": " + text);
    };
    connect(&view, &View::captionChanged, caption, retitle);
    connect(&dock, &QDockWidget::visibilityChanged, caption, retitle);
    connect(close, &QToolButton::clicked, &dock, &QWidget::close);
    connect(copy, &QToolButton::clicked, this, [this, copy, &view, &entry] {
        const QString curl = view.curl();
        QApplication::clipboard()->setText(
            curl.isEmpty()
                ? m_session.link().curl(
                      {(m_session.root().isEmpty() ? "/" : m_session.root()) + entry.route})
                : curl);
        QToolTip::showText(copy->mapToGlobal(copy->rect().bottomLeft()), tr("Copied"), copy);
    });
    return bar;
}

void Workspace::resetLayout() {
    m_fullLayout.clear();
    QList<QDockWidget*> firsts(3);
    for (Dock& dock : m_docks) {
        removeDockWidget(dock.widget);
        dock.widget->setFloating(false);
        dock.withheld = false;
        if (QDockWidget*& first = firsts[int(dock.entry->place)]; !first)
            first = dock.widget;
    }
    for (QDockWidget* first : firsts)
        addDockWidget(Qt::LeftDockWidgetArea, first, Qt::Horizontal);
    for (const Dock& dock : m_docks) {
        if (!firsts.contains(dock.widget))
            tabifyDockWidget(firsts[int(dock.entry->place)], dock.widget);
        dock.widget->setVisible(dock.entry->openByDefault);
    }
    for (QDockWidget* first : firsts)
        first->raise();
    const int side = std::max(window()->width() * 2 / 10, 42 * fontMetrics().averageCharWidth());
    resizeDocks(firsts, {side, window()->width() - 2 * side, side}, Qt::Horizontal);
}

// Sizes can be shared out only once the window has its own.
void Workspace::showEvent(QShowEvent* event) {
    if (event->spontaneous())
        return;
    if (!std::exchange(m_arranged, true)) {
        resetLayout();
        restoreState(QSettings().value("layout").toByteArray(), layoutVersion);
        offerViews();
    }
    for (Dock& dock : m_docks) {
        if (std::exchange(dock.hiddenFloating, false))
            dock.widget->show();
    }
}

// A floating dock is a window of its own, and would stay over the start page.
void Workspace::hideEvent(QHideEvent* event) {
    for (Dock& dock : m_docks) {
        if (!event->spontaneous() && dock.widget->isFloating() && dock.widget->isVisible()) {
            dock.hiddenFloating = true;
            dock.widget->hide();
        }
    }
}

// Showing the docks again would bring back neither their sizes nor the tab that was in front.
void Workspace::restoreFullLayout() {
    if (m_fullLayout.isEmpty())
        return;
    restoreState(std::exchange(m_fullLayout, {}), layoutVersion);
    for (Dock& dock : m_docks)
        dock.withheld = dock.withheld && dock.widget->isHidden();
}

void Workspace::offerViews() {
    const bool hasProcess = !m_session.processes().empty();
    if (!m_arranged || (hasProcess && m_session.commands().children.empty()))
        return;
    const bool emptied = !hasProcess && m_fullLayout.isEmpty();
    if (hasProcess)
        restoreFullLayout();
    else if (emptied)
        m_fullLayout = saveState(layoutVersion);
    for (Dock& dock : m_docks) {
        // Any node has a command tree, the server's root too.
        const bool offered = hasProcess ? m_session.offers(dock.entry->route)
                                        : dock.entry->route == std::string_view("CommandTree.xml");
        dock.action->setEnabled(offered);
        dock.action->setVisible(offered);
        if (offered && std::exchange(dock.withheld, false))
            dock.widget->show();
        if (!offered && !dock.widget->isHidden()) {
            dock.withheld = true;
            dock.widget->hide();
        }
    }
    if (emptied) // the program's output may tell why it does not draw
        findChild<QDockWidget*>("logDock")->raise();
}

void Workspace::saveLayout() {
    if (!m_arranged)
        return;
    restoreFullLayout();
    for (const Dock& dock : m_docks) {
        if (dock.withheld || dock.hiddenFloating)
            dock.widget->show();
    }
    QSettings().setValue("layout", saveState(layoutVersion));
}

} // namespace stillframe::client::views
