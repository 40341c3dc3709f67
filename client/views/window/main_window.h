// Owns the pages and the menus, and asks before anything unsaved is left behind. UI thread.
#pragma once

#include "client/models/session.h"

#include <QAction>
#include <QCloseEvent>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QMainWindow>
#include <QMenu>
#include <QStackedWidget>
#include <QToolBar>

namespace stillframe::client::views {

class StartPage;
class Workspace;

class MainWindow : public QMainWindow {
public:
    explicit MainWindow(models::Session& session); // which must outlive the window

    void start(const models::RecentEntry& entry);

private:
    using Then = std::function<void()>;

    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

    void addFileMenu();
    void refresh();
    void askForToken(const QString& question, const models::RecentEntry& entry);
    void saveCapture(const Then& then);
    void saveEdits(const Then& then);
    bool wouldLoseCapture() const;
    bool wouldLoseEarlierCaptures() const;
    void leaveCapture(const Then& then);
    // Without `save`, it is about earlier captures, which cannot be saved from here.
    void askToDiscard(const QString& question, void (MainWindow::*save)(const Then&),
                      const Then& then);

    models::Session& m_session;
    QStackedWidget* m_pages = new QStackedWidget;
    StartPage* m_startPage = nullptr;
    Workspace* m_workspace = nullptr;
    QToolBar* m_programBar = nullptr;
    QMenu* m_viewMenu = nullptr;
    QAction* m_open = nullptr;
    QAction* m_save = nullptr;
    QAction* m_close = nullptr;
    bool m_mayQuit = false;
};

} // namespace stillframe::client::views
