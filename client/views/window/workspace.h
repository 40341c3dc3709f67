// Owns the docks, their layout, and the menu that shows them. UI thread.
#pragma once

#include "client/views/view_list.h"

#include <QAction>
#include <QDockWidget>
#include <QHideEvent>
#include <QMainWindow>
#include <QMenu>
#include <QShowEvent>

namespace stillframe::client::views {

class Workspace : public QMainWindow {
public:
    Workspace(models::Session& session, QMenu& menu);

    void saveLayout();

    struct Layout;

private:
    struct Dock {
        const ViewEntry* entry;
        QDockWidget* widget;
        QAction* action;
        bool withheld = false;       // hidden only because this process lacks its route
        bool hiddenFloating = false; // hidden only while the start page is shown
    };

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void addView(const ViewEntry& entry, QMenu& menu);
    QWidget* newTitleBar(const ViewEntry& entry, QDockWidget& dock, View& view);
    void arrange(const Layout& layout);
    void offerViews();
    void restoreFullLayout();

    models::Session& m_session;
    std::vector<Dock> m_docks;

    bool m_arranged = false;
    QByteArray m_fullLayout; // kept while there is no process, and so hardly any view
};

} // namespace stillframe::client::views
