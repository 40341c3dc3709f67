#include "client/views/window/workspace.h"
#include "client/views/widgets/icons.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QKeySequence>
#include <QSettings>
#include <QTabWidget>
#include <QToolButton>
#include <utility>

namespace stillframe::client::views {

struct Workspace::Layout {
    struct Pane {
        ViewEntry::Place place;
        int share; // of its column's height
    };
    const char* name;
    const char* title;
    std::array<std::vector<Pane>, 3> columns;
    int sideShare;      // of the width, in hundredths, for each outer column
    QStringList opened; // besides the usual views; the first comes to the front
};

namespace {

constexpr int layoutVersion = 1;

const std::vector<Workspace::Layout>& layouts() {
    using enum ViewEntry::Place;
    static const std::vector<Workspace::Layout> all{
        {"debugging",
         "Debugging layout",
         {{{{List, 1}}, {{Picture, 11}, {Inspector, 9}}, {{Pixel, 5}, {Context, 4}}}},
         20,
         {}},
        {"shaders",
         "Shaders layout",
         {{{{List, 1}, {Picture, 1}}, {{Inspector, 1}}, {{Pixel, 5}, {Context, 4}}}},
         22,
         {"shader", "steps"}},
        {"profiling",
         "Profiling layout",
         {{{{List, 1}}, {{Inspector, 1}}, {{Picture, 4}, {Pixel, 3}, {Context, 2}}}},
         24,
         {"profiler", "time", "trace"}}};
    return all;
}

void reveal(QDockWidget& dock) {
    dock.show();
    dock.raise();
}

QToolButton* newTitleButton(const char* name, Symbol symbol, const QString& tip) {
    auto* button = named(name, new QToolButton);
    button->setIcon(iconOf(symbol));
    button->setIconSize({12, 12});
    button->setAccessibleName(tip);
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
    for (const Layout& layout : layouts())
        named(layout.name + QString("Layout"),
              menu.addAction(tr(layout.title), this, [this, &layout] {
                  arrange(layout);
                  offerViews();
              }));
    menu.addSeparator();
    connect(&session, &models::Session::commandsChanged, this, &Workspace::offerViews);
    connect(&session, &models::Session::processesChanged, this, &Workspace::offerViews);
}

void Workspace::addView(const ViewEntry& entry, QMenu& menu) {
    View* view = named(entry.name + QString("View"), entry.make(m_session));
    auto* dock = named(entry.name + QString("Dock"), new QDockWidget(tr(entry.title), this));
    // Or else the tallest of the inspectors, even behind a tab, would squeeze the picture.
    if (entry.place == ViewEntry::Place::Inspector)
        view->setMinimumHeight(10 * fontMetrics().height());
    dock->setWidget(view);
    dock->setTitleBarWidget(newTitleBar(entry, *dock, *view));
    QAction* action = named(entry.name + QString("Action"),
                            menu.addAction(tr(entry.title), dock, [dock] { reveal(*dock); }));
    if (const auto number = m_docks.size(); number >= 1 && number <= 9)
        action->setShortcut(QKeySequence(QString("Ctrl+%1").arg(number)));
    m_docks.push_back({&entry, dock, action});
    connect(dock, &QDockWidget::visibilityChanged, view, &View::setInSight);
    connect(view, &View::countChanged, dock, [dock, &entry](int count) {
        dock->setWindowTitle(tr(entry.title) + (count == 0 ? "" : QString(" (%1)").arg(count)));
    });
    connect(view, &View::raiseRequested, action, &QAction::trigger);
}

QWidget* Workspace::newTitleBar(const ViewEntry& entry, QDockWidget& dock, View& view) {
    QLabel* caption = elidedLabel("caption");
    QToolButton* more = newTitleButton("viewMenu", Symbol::Menu, tr("More"));
    QToolButton* close = newTitleButton("closeView", Symbol::Close,
                                        tr("Close this view; the View menu brings it back"));
    auto* menu = new QMenu(more);
    QAction* copy = named(entry.name + QString("Curl"), menu->addAction(tr("Copy as curl")));
    menu->addAction(tr("Float or dock"), &dock, [&dock] { dock.setFloating(!dock.isFloating()); });
    connect(more, &QToolButton::clicked, menu,
            [=] { menu->popup(more->mapToGlobal(more->rect().bottomLeft())); });
    auto* bar = new QWidget;
    QBoxLayout* layout = layOutRow(bar, {caption, more, close}, 0);
    layout->setContentsMargins(6, 1, 2, 0);
    layout->setSpacing(0);

    // A tab already has the title.
    const auto retitle = [this, caption, &dock, &view] {
        const bool hasTab =
            std::ranges::any_of(tabifiedDockWidgets(&dock), std::not_fn(&QWidget::isHidden));
        const QString text = view.caption();
        caption->setText(text.isEmpty() ? dock.windowTitle()
                         : hasTab       ? text
                                        : dock.windowTitle() + ": " + text);
    };
    connect(&view, &View::captionChanged, caption, retitle);
    connect(&dock, &QDockWidget::visibilityChanged, caption, retitle);
    connect(close, &QToolButton::clicked, &dock, &QWidget::close);
    connect(copy, &QAction::triggered, this, [this, &view, &entry] {
        const QString curl = view.curl();
        QApplication::clipboard()->setText(
            curl.isEmpty()
                ? m_session.link().curl(
                      {(m_session.root().isEmpty() ? "/" : m_session.root()) + entry.route})
                : curl);
    });
    return bar;
}

void Workspace::arrange(const Layout& layout) {
    m_fullLayout.clear();
    std::map<ViewEntry::Place, QDockWidget*> firsts;
    for (Dock& dock : m_docks) {
        removeDockWidget(dock.widget);
        dock.widget->setFloating(false);
        dock.withheld = false;
        firsts.try_emplace(dock.entry->place, dock.widget);
    }
    QList<QDockWidget*> tops;
    for (const auto& column : layout.columns) {
        tops << firsts[column.front().place];
        addDockWidget(Qt::LeftDockWidgetArea, tops.back(), Qt::Horizontal);
        tops.back()->show();
    }
    QList<QDockWidget*> panes;
    QList<int> heights;
    for (const auto& column : layout.columns) {
        int shares = 0;
        for (const Layout::Pane& pane : column)
            shares += pane.share;
        for (const Layout::Pane& pane : column) {
            if (&pane != &column.front())
                splitDockWidget(panes.back(), firsts[pane.place], Qt::Vertical);
            panes << firsts[pane.place];
            panes.back()->show();
            heights << height() * pane.share / shares;
        }
    }
    for (const Dock& dock : m_docks) {
        if (!panes.contains(dock.widget))
            tabifyDockWidget(firsts[dock.entry->place], dock.widget);
        dock.widget->setVisible(dock.entry->openByDefault ||
                                layout.opened.contains(dock.entry->name));
    }
    for (QDockWidget* first : panes)
        first->raise();
    const int side =
        std::max(window()->width() * layout.sideShare / 100, 36 * fontMetrics().averageCharWidth());
    resizeDocks(tops, {side, window()->width() - 2 * side, side}, Qt::Horizontal);
    resizeDocks(panes, heights, Qt::Vertical);
    if (!layout.opened.empty())
        findChild<QDockWidget*>(layout.opened.front() + "Dock")->raise();
}

// Sizes can be shared out only once the window has its own.
void Workspace::showEvent(QShowEvent* event) {
    if (event->spontaneous())
        return;
    if (!std::exchange(m_arranged, true)) {
        arrange(layouts().front());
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
