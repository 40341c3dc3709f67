#include "client/views/widgets/controls.h"
#include "client/views/widgets/icons.h"
#include "client/views/window/bars.h"

#include <QDialog>
#include <QMenuBar>
#include <QTextBrowser>

namespace stillframe::client::views {
namespace {

class Manual : public QTextBrowser {
    // The pages' pictures are wider than a window for reading.
    QVariant loadResource(int type, const QUrl& name) override {
        constexpr int widest = 820;
        const QVariant loaded = QTextBrowser::loadResource(type, name);
        const QImage image = type == QTextDocument::ImageResource
                                 ? QImage::fromData(loaded.toByteArray())
                                 : QImage();
        return image.width() > widest ? image.scaledToWidth(widest, Qt::SmoothTransformation)
                                      : loaded;
    }
};

void openManual(QWidget* window, const QString& page) {
    auto* dialog = new QDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Stillframe's manual"));
    auto* manual = named("manual", new Manual);
    manual->setOpenExternalLinks(true);
    manual->setSource(QUrl("qrc:/manual/" + page));
    QPushButton* back =
        newButton("manualBack", QObject::tr("Back"), {}, [manual] { manual->backward(); });
    back->setEnabled(false);
    QObject::connect(manual, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    layOutColumn(dialog, {new ControlBar({back}), manual}, 1)->setContentsMargins(6, 6, 6, 6);
    dialog->resize(880, 720);
    dialog->show();
}

} // namespace

void addHelpMenu(QMenuBar& bar) {
    QMenu* menu = bar.addMenu(QObject::tr("&Help"));
    const auto add = [&](const QString& title, const char* page) {
        return menu->addAction(title, &bar, [&bar, page] { openManual(bar.window(), page); });
    };
    QAction* first = named("help", add(QObject::tr("This window"), "docs/client.md"));
    first->setShortcut(QKeySequence::HelpContents);
    first->setIcon(iconOf(Symbol::Help));
    add(QObject::tr("Why is this pixel wrong?"), "docs/debugging.md");
    add(QObject::tr("Why is this frame slow?"), "docs/profiling.md");
    add(QObject::tr("The whole manual"), "README.md");
}

} // namespace stillframe::client::views
