// The strips around the docks. Each follows the session by itself. UI thread.
#pragma once

#include "client/models/session.h"

class QAction;
class QMenu;
class QMenuBar;
class QStatusBar;
class QToolBar;
class QWidget;

namespace stillframe::client::views {

// Steers the program, and puts the same commands in the menu.
QToolBar* newProgramBar(models::Session& session, QMenu& menu, QAction& save, QAction& close);
// Says what went wrong and offers a way on. Unlike a dialog, it leaves the window usable.
QWidget* newMessageBar(models::Session& session);
// Says whether the replay can be trusted; a click gives the reasons.
QWidget* newFidelityBadge(models::Session& session);
// While the program runs: its picture, its frames' times, and looking back.
QWidget* newLiveBar(models::Session& session);

// For a capture of several frames: a picture of each, to choose it by.
QWidget* newFilmStrip(models::Session& session);

// Steps and scrubs through the draws.
QWidget* newScrubBar(models::Session& session);
// The program's state, and what is being waited for.
QStatusBar* newStatusBar(models::Session& session);

// Export as C, and reducing to a pixel.
void addReportDialogs(models::Session& session, QWidget& window, QMenu& fileMenu);
// The manual, which is built in.
void addHelpMenu(QMenuBar& bar);

} // namespace stillframe::client::views
