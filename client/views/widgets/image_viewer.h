// Fetches and shows a target or a texture, with its controls and the value under the cursor. UI
// thread.
#pragma once

#include "client/models/session.h"
#include "client/views/widgets/controls.h"
#include "client/views/widgets/image_canvas.h"
#include "client/views/widgets/pane.h"
#include "client/views/widgets/range_slider.h"

#include <QCheckBox>
#include <QMenu>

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
    // Asked when the draw lacks what was to be shown. True if it has shown something else.
    std::function<bool(const ImageSource&)> fallBack;
    bool hasOverlay() const { return m_overlay->currentIndex() > 0; }
    void setMark(std::optional<QPoint> pixel);
    const ImageSource& shown() const { return m_shown; } // trails while a newer one is on its way

signals:
    void arrived(QSize size); // empty if it failed
    void picked(QPoint pixel);
    void menuOpening(QMenu& menu, QPoint pixel);

private:
    void addControls(const QList<QWidget*>& firstControls);
    void offerControls();
    void fetch();
    QString imageArguments(const QString& route) const;
    std::optional<QString> picturePath() const; // empty if the range is none
    std::optional<RangeSlider::Range> typedRange() const;
    void readSummary();
    void showRange();
    void readValue();
    void savePicture();
    QPoint unflipped(QPoint pixel) const;

    models::Session& m_session;
    connection::RequestLane& m_lane;
    connection::RequestLane m_valueLane;
    connection::RequestLane m_summaryLane;
    QTimer m_rest; // the histogram waits for the user to stop scrubbing
    connection::Worker m_writer;
    ImageSource m_source;
    ImageSource m_shown;
    QString m_summarised; // what the histogram is of
    QString m_valuePath;  // for the picture that is shown
    bool m_shownFlipped = false;
    std::optional<QPoint> m_mark;

    ControlBar* m_controls = new ControlBar;
    Pane* m_pane = new Pane;
    ImageCanvas* m_canvas = new ImageCanvas;
    QComboBox* m_overlay = newChoice("overlay", {});
    QComboBox* m_channels = newChoice(
        "channels",
        {{"RGB", ""}, {tr("Red"), "r"}, {tr("Green"), "g"}, {tr("Blue"), "b"}, {tr("Alpha"), "a"}});
    QLineEdit* m_black = nullptr;
    QLineEdit* m_white = nullptr;
    QCheckBox* m_autoRange = named("autoRange", new QCheckBox(tr("Auto")));
    QCheckBox* m_flip = named("flip", new QCheckBox(tr("Upside down")));
    QSpinBox* m_mip = newCount("mip", 0);
    QSpinBox* m_layer = newCount("layer", 0);
    QSpinBox* m_sample = newCount("sample", 0);
    RangeSlider* m_range = new RangeSlider;
    QLabel* m_summary = plainLabel("pictureSummary");
    QLabel* m_legend = wrappedLabel("legend");
    QLabel* m_value = elidedLabel("value");
};

} // namespace stillframe::client::views
