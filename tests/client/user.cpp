#include "tests/client/user.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QModelIndexList>
#include <QPushButton>
#include <QSettings>
#include <QTest>
#include <QWindow>
#include <stdexcept>

namespace stillframe::client {
namespace {

void listRows(const QAbstractItemModel& model, const QModelIndex& parent, int column,
              QModelIndexList& rows) {
    for (int row = 0; row < model.rowCount(parent); ++row) {
        rows << model.index(row, column, parent);
        listRows(model, model.index(row, 0, parent), column, rows);
    }
}

QModelIndexList rowsOf(const QAbstractItemView& view, int column) {
    QModelIndexList rows;
    listRows(*view.model(), {}, column, rows);
    return rows;
}

} // namespace

PrivateSettings::PrivateSettings() {
    QCoreApplication::setOrganizationName("stillframe");
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, m_folder.path());
    QLocale::setDefault(QLocale::c());
}

User::User(const QString& serverExecutable) : session(serverExecutable) {
    window.resize(1280, 720);
    window.show();
    waitFor([this] { return window.windowHandle()->isExposed(); }, "the window");
}

QString User::built(const QString& path) {
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../../" + path);
}

void User::waitFor(const std::function<bool()>& condition, const QString& what) {
    const int seconds = qEnvironmentVariableIntValue("STILLFRAME_TEST_PATIENCE");
    if (!QTest::qWaitFor(condition, 1000 * (seconds > 0 ? seconds : 90)))
        throw std::runtime_error(QString("Gave up waiting for: %1\nMessage: %2\nNotice: %3")
                                     .arg(what, text("message"), text("notice"))
                                     .toStdString());
}

void User::settle() {
    waitFor([this] { return session.progress().activity.isEmpty(); }, "the window to settle");
}

// A dock behind a tab counts as visible, but lies outside the window.
QWidget* User::inSight(const QString& name, const QString& view) const {
    const QWidget* scope = view.isEmpty() ? &window : window.findChild<QWidget*>(view + "Dock");
    for (QWidget* widget : scope->findChildren<QWidget*>(name)) {
        if (widget->isVisible() && widget->window()->rect().intersects(
                                       {widget->mapTo(widget->window(), QPoint()), widget->size()}))
            return widget;
    }
    return nullptr;
}

QWidget& User::findWidget(const QString& name, const QString& view) {
    QWidget* found = nullptr;
    waitFor([&] { return (found = inSight(name, view)) && found->isEnabled(); }, name);
    return *found;
}

QString User::text(const QString& name, const QString& view) const {
    const QWidget* widget = inSight(name, view);
    return widget ? widget->property(widget->inherits("QPlainTextEdit") ? "plainText" : "text")
                        .toString()
                  : QString();
}

QAction& User::actionNamed(const QString& name) const {
    return *window.findChild<QAction*>(name);
}

void User::press(QWidget& widget, QPoint place) {
    ++clicks;
    QTest::mouseClick(&widget, Qt::LeftButton, {}, place);
}

void User::command(const QString& name) {
    QAction& action = actionNamed(name);
    waitFor([&] { return action.isEnabled(); }, name);
    QCoreApplication::sendPostedEvents(); // which show its button
    QWidget* button = window.findChild<QToolBar*>("programBar")->widgetForAction(&action);
    if (button && button->isVisible())
        press(*button, button->rect().center());
    else
        action.trigger();
    if (QWidget* menu = QApplication::activePopupWidget())
        menu->close();
}

void User::click(const QString& name, const QString& view) {
    QWidget& widget = findWidget(name, view);
    press(widget, {8, widget.height() / 2});
}

void User::clickRow(const QString& list, const QString& containing, int column) {
    auto& view = find<QAbstractItemView>(list);
    QModelIndex found;
    const auto search = [&] {
        for (const QModelIndex& row : rowsOf(view, column))
            found = !found.isValid() && row.data().toString().contains(containing) ? row : found;
        return found.isValid();
    };
    waitFor(search, containing + " in " + list);
    view.scrollTo(found);
    press(*view.viewport(), view.visualRect(found).topLeft() + QPoint(12, 6));
}

void User::type(const QString& name, const QString& text) {
    auto& field = find<QLineEdit>(name);
    field.clear();
    QTest::keyClicks(&field, text);
}

void User::choose(const QString& name, const QString& text) {
    auto& box = find<QComboBox>(name);
    const int wanted = box.findText(text);
    if (wanted < 0)
        throw std::runtime_error("There is no such choice: " + text.toStdString());
    box.setCurrentIndex(wanted);
    emit box.activated(wanted);
}

void User::pick(QPoint pixel) {
    press(findWidget("canvas", "picture"), placeOf(pixel));
}

void User::openMenu(QWidget& widget, QPoint place) {
    ++clicks;
    QContextMenuEvent event(QContextMenuEvent::Mouse, place, widget.mapToGlobal(place));
    QCoreApplication::sendEvent(&widget, &event);
}

void User::chooseFile(const QString& path) {
    auto& name = find<QLineEdit>("fileNameEdit");
    name.setText(path);
    QTest::keyClick(&name, Qt::Key_Return);
}

void User::answer(QMessageBox::StandardButton button) {
    auto& box = dynamic_cast<QMessageBox&>(*findWidget("qt_msgbox_label", {}).window());
    press(*box.button(button), {8, 8});
}

QStringList User::rows(const QString& list, int column) {
    QStringList texts;
    for (const QModelIndex& row : rowsOf(find<QAbstractItemView>(list), column))
        texts << row.data().toString();
    return texts;
}

QPoint User::placeOf(QPoint pixel) {
    return find<views::ImageCanvas>("canvas", "picture")
        .placeOf(pixel + QPointF(0.4, 0.4))
        .toPoint();
}

QRgb User::colourAt(QPoint pixel) {
    QWidget* canvas = inSight("canvas", "picture");
    return canvas ? canvas->grab({placeOf(pixel), QSize(1, 1)}).toImage().pixel(0, 0) : 0;
}

} // namespace stillframe::client
