#include "client/models/reporting.h"
#include "client/views/widgets/controls.h"
#include "client/views/window/bars.h"

#include <QMenu>

namespace stillframe::client::views {

void addReportDialogs(models::Session& session, QWidget& window, QMenu& fileMenu) {
    auto* reporting = new models::Reporting(session);
    reporting->setParent(&window);
    QAction* exporting = fileMenu.addAction(QObject::tr("Export as C…"), &window, [=, &window] {
        chooseFile(&window, FileMode::Folder, QObject::tr("Export into an empty folder"), {}, {},
                   [reporting](const QString& folder) { reporting->exportTo(folder); });
    });
    named("export", exporting)->setVisible(false);
    QObject::connect(&session.frame(), &models::CapturedFrame::changed, exporting, [=, &session] {
        exporting->setVisible(session.frame().isOpen() && session.offers("FC/Export.xml"));
    });
    QObject::connect(&session.focus(), &models::Focus::reductionWanted, &window,
                     [=, &window](QPoint pixel, bool strips) {
                         chooseFile(
                             &window, FileMode::Save, QObject::tr("Save the reduced capture"),
                             QObject::tr("Captures (*.sfc)"), "reduced.sfc",
                             [=](const QString& file) { reporting->reduce(pixel, strips, file); });
                     });
    QObject::connect(reporting, &models::Reporting::finished, &window,
                     [&window](const QString& title, const QString& details) {
                         showMessage(&window, QObject::tr("Done"), title + "\n\n" + details);
                     });
}

} // namespace stillframe::client::views
