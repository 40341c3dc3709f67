// The tool bar that steers the program, and the same commands in a menu. UI thread.
#pragma once

#include "client/models/session.h"

#include <QAction>
#include <QComboBox>
#include <QMenu>
#include <QToolBar>

namespace stillframe::client::views {

class ProgramBar : public QToolBar {
public:
    ProgramBar(models::Session& session, QMenu& menu, QAction& save, QAction& close);

private:
    void listProcesses();
    void listCaptures();
    void refresh();

    models::Session& m_session;
    QComboBox* m_processes;
    QComboBox* m_speed;
    QComboBox* m_captures;
    QAction* m_menu; // its title in the menu bar
    QAction* m_processesPlace = nullptr;
    QAction* m_speedPlace = nullptr;
    QAction* m_capturesPlace = nullptr;
    QAction* m_pause = nullptr;
    QAction* m_capture = nullptr;
    QAction* m_step = nullptr;
    QAction* m_profile = nullptr;
};

} // namespace stillframe::client::views
