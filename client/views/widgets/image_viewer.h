// Fetches and shows a target or a texture, with its controls and the value under the cursor. UI
// thread.
#pragma once

#include "client/models/session.h"
#include "client/views/widgets/control_bar.h"
#include "client/views/widgets/image_canvas.h"
#include "client/views/widgets/pane.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>

namespace stillframe::client::views {

struct ImageSource {
    enum class Kind { Target, Resource, Route };
    Kind kind = Kind::Target;
    QString id; // color, color1, depth; texture:3; FC/Presented.png
    int draw = 0;
    int mips = 1;
    int layers = 1;
    int samples = 1;
};

class ImageViewer : public QWidget {
    Q_OBJECT

public:
    ImageViewer(models::Session& session, connection::RequestLane& lane,
                const QList<QWidget*>& firstControls = {});

    void showImage(const ImageSource& source);
    void forget();
    void setMark(std::optional<QPoint> pixel);
    const ImageSource& shown() const { return m_shown; } // trails while a newer one is on its way

signals:
    void arrived(QSize size); // empty if it failed
    void picked(QPoint pixel);

private:
    void addControls(const QList<QWidget*>& firstControls);
    void offerControls();
    void fetch();
    QString imageArguments(const QString& route) const;
    std::optional<QString> picturePath() const; // empty if the range is none
    void readValue();
    void savePicture();
    QPoint unflipped(QPoint pixel) const;

    models::Session& m_session;
    connection::RequestLane& m_lane;
    connection::RequestLane m_valueLane;
    connection::Worker m_writer;
    ImageSource m_source;
    ImageSource m_shown;
    QString m_valuePath; // for the picture that is shown
    bool m_shownFlipped = false;
    std::optional<QPoint> m_mark;

    ControlBar* m_controls = new ControlBar;
    Pane* m_pane = new Pane;
    ImageCanvas* m_canvas = new ImageCanvas;
    QComboBox* m_overlay = nullptr;
    QComboBox* m_channels = nullptr;
    QLineEdit* m_black = nullptr;
    QLineEdit* m_white = nullptr;
    QCheckBox* m_autoRange = nullptr;
    QCheckBox* m_flip = nullptr;
    QSpinBox* m_mip = nullptr;
    QSpinBox* m_layer = nullptr;
    QSpinBox* m_sample = nullptr;
    QLabel* m_legend = nullptr;
    QLabel* m_value = nullptr;
};

} // namespace stillframe::client::views
