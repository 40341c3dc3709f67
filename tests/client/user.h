// Owns a window, and works it as a user would: by what is in sight. Whatever goes wrong throws.
#pragma once

#include "client/views/widgets/image_canvas.h"
#include "client/views/window/main_window.h"

#include <QMessageBox>

// Waits for a condition. Only a hang takes long enough to fail.
#define EVENTUALLY(...) user.waitFor([&] { return __VA_ARGS__; }, #__VA_ARGS__)

namespace stillframe::client {

// Gives the process settings of its own, which go with this object.
class PrivateSettings {
public:
    PrivateSettings();

private:
    QTemporaryDir m_folder;
};

class User {
public:
    explicit User(const QString& serverExecutable = built("bin/stillframe"));

    static QString built(const QString& path); // in the build folder
    static QString program(const QString& name) { return built("tests/programs/" + name); }

    void waitFor(const std::function<bool()>& condition, const QString& what);
    void settle(); // until nothing is being waited for

    // Waits for a widget of that name, in the view if one is named, to be in sight and enabled.
    template <typename Widget = QWidget>
    Widget& find(const QString& name, const QString& view = {}) {
        return dynamic_cast<Widget&>(findWidget(name, view));
    }
    QString text(const QString& name,
                 const QString& view = {}) const; // empty unless it is in sight
    bool can(const QString& action) const { return actionNamed(action).isEnabled(); }

    void command(const QString& action); // by its button in the tool bar, or else from the menu
    void show(const QString& view) { command(view + "Action"); }
    void click(const QString& name, const QString& view = {});
    void clickRow(const QString& list, const QString& containing, int column = 0);
    void type(const QString& name, const QString& text); // in place of what is there
    void choose(const QString& box, const QString& text);
    void pick(QPoint pixel);                      // clicks it in the Picture view
    void openMenu(QWidget& widget, QPoint place); // as a right click does
    void chooseFile(const QString& path);
    void answer(QMessageBox::StandardButton button);

    QStringList rows(const QString& list, int column = 0); // of a tree too, from top to bottom
    QRgb colourAt(QPoint pixel); // as the Picture view paints it; 0 if it shows none
    QPoint placeOf(QPoint pixel);

    int clicks = 0;
    models::Session session;
    views::MainWindow window{session};

private:
    QWidget* inSight(const QString& name, const QString& view) const;
    QWidget& findWidget(const QString& name, const QString& view);
    QAction& actionNamed(const QString& name) const;
    void press(QWidget& widget, QPoint place);
};

} // namespace stillframe::client
