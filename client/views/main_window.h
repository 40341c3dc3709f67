// Owns the views, the commands and the line that reports failures. UI thread.
#pragma once

#include <QMainWindow>

class QComboBox;
class QLabel;
class QStackedWidget;

namespace stillframe::client::models {
class Session;
} // namespace stillframe::client::models

namespace stillframe::client::views {

class MainWindow : public QMainWindow {
public:
    explicit MainWindow(models::Session& session); // which must outlive the window

private:
    void addCommands();
    void addPages();
    void addStatusBar();
    void addDock(const QString& title, Qt::DockWidgetArea area, QWidget* view);
    QWidget* newMessageBar();
    void listProcesses();
    void refresh();
    QString stateInWords() const;

    models::Session& m_session;
    QStackedWidget* m_pages = nullptr;
    QToolBar* m_toolBar = nullptr;
    QMenu* m_viewMenu = nullptr;
    QComboBox* m_processes = nullptr;
    QAction* m_pause = nullptr;
    QAction* m_capture = nullptr;
    QAction* m_close = nullptr;
    QLabel* m_state = nullptr;
    QLabel* m_activity = nullptr;
    QWidget* m_progress = nullptr;
};

} // namespace stillframe::client::views
