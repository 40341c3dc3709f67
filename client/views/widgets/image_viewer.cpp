#include "client/views/widgets/image_viewer.h"

#include "client/connection/inspection_replies.h"
#include "client/models/files.h"
#include "client/views/widgets/icons.h"
#include "client/views/widgets/pixel_text.h"

#include <QBoxLayout>
#include <QBuffer>
#include <QLayout>
#include <utility>

namespace stillframe::client::views {
namespace {

using connection::withArgument;
using connection::withArguments;
using SourceKind = ImageSource::Kind;

struct Overlay {
    const char* name;
    const char* title;
    const char* legend;
};

constexpr Overlay overlays[] = {
    {"", "None", ""},
    {"only-draw", "Only this draw", "Only the pixels that the draw wrote."},
    {"only-pass", "Cleared before this pass", "As if the target had been black before the pass."},
    {"draw", "This draw", "Magenta: wherever the draw reaches, even if it is culled or hidden."},
    {"wireframe", "Wireframe", "Yellow: the draw's edges, even if they are culled or hidden."},
    {"depth", "Depth test", "Green: a fragment passes the depth test. Red: all fail it."},
    {"stencil", "Stencil test", "Green: a fragment passes the stencil test. Red: all fail it."},
    {"overdraw", "Overdraw",
     "Fragments so far: black 0, blue 1, cyan 2, green 3, yellow 4, orange 5, red 6, magenta 7, "
     "white 8 or more."},
    {"nan", "NaN and ∞", "Red: NaN. Green: +∞. Blue: −∞."}};

QLineEdit* newLimit(const char* name, const QString& usual, const QString& tip) {
    auto* field = named(name, new QLineEdit);
    field->setPlaceholderText(usual);
    field->setToolTip(tip);
    field->setFixedWidth(field->fontMetrics().horizontalAdvance("-0.9999") + 12);
    return field;
}

} // namespace

ImageViewer::ImageViewer(models::Session& session, connection::RequestLane& lane,
                         const QList<QWidget*>& firstControls)
    : m_session(session), m_lane(lane), m_valueLane(session.link()), m_summaryLane(session.link()) {
    addControls(firstControls);
    m_pane->setContent(m_canvas);
    QLabel* zoom = plainLabel("zoom");
    QPushButton* fit =
        newButton("fit", {}, tr("Show the whole picture (0)"), [this] { m_canvas->fit(); });
    fit->setIcon(iconOf(Symbol::Fit));
    fit->setAccessibleName(tr("Fit"));
    QPushButton* actualSize =
        newButton("actualSize", tr("1:1"), tr("One screen pixel for each pixel"),
                  [this] { m_canvas->setZoom(1); });
    actualSize->setFixedWidth(fontMetrics().horizontalAdvance("1:1") + 16);
    QBoxLayout* footer = layOutRow(nullptr, {zoom, fit, actualSize, m_range, m_summary}, 3);
    m_summary->setToolTip(tr("Of the channels that are shown. Each channel's NaN counts"));
    m_rest.setSingleShot(true);
    m_rest.setInterval(200);
    connect(&m_rest, &QTimer::timeout, this, &ImageViewer::readSummary);
    m_range->moved = [this](RangeSlider::Range range) {
        m_autoRange->setChecked(false);
        m_black->setText(QString::number(range.first, 'g', 7));
        m_white->setText(QString::number(range.second, 'g', 7));
        fetch();
    };
    layOutColumn(this, {m_controls, m_legend, m_pane, m_value}, 2)->addLayout(footer);
    zoom->setMinimumWidth(fontMetrics().horizontalAdvance("1000%"));

    connect(m_canvas, &ImageCanvas::zoomChanged, this,
            [this, zoom] { zoom->setText(QString::number(qRound(m_canvas->zoom() * 100)) + '%'); });
    connect(m_canvas, &ImageCanvas::hoverChanged, this, &ImageViewer::readValue);
    connect(m_canvas, &ImageCanvas::picked, this,
            [this](QPoint pixel) { emit picked(unflipped(pixel)); });
    connect(m_canvas, &ImageCanvas::menuWanted, this, [this](QPoint pixel, QPoint onScreen) {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        emit menuOpening(*menu, unflipped(pixel));
        named("savePicture", menu->addAction(tr("Save picture…"), this, &ImageViewer::savePicture));
        menu->popup(onScreen);
    });
    offerControls();
}

void ImageViewer::addControls(const QList<QWidget*>& firstControls) {
    for (const Overlay& overlay : overlays)
        m_overlay->addItem(tr(overlay.title), overlay.name);
    m_black = newLimit("black", "0", tr("The value that is shown as black"));
    m_white = newLimit("white", "1", tr("The value that is shown as white"));
    m_autoRange->setToolTip(tr("From the picture's lowest value to its highest"));
    m_channels->setAccessibleName(tr("Channels"));
    m_overlay->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_overlay->setMinimumContentsLength(9);
    m_overlay->view()->setMinimumWidth(m_overlay->view()->sizeHintForColumn(0) + 30);
    m_sample->setMinimum(-1);
    m_sample->setSpecialValueText(tr("All"));
    QWidget* range = labelled(tr("Range"), m_black);
    range->layout()->addWidget(m_white);
    range->layout()->addWidget(m_autoRange);
    m_controls->add(firstControls);
    m_controls->add({labelled(tr("Overlay"), m_overlay), m_channels, range, m_flip,
                     labelled(tr("Mip"), m_mip), labelled(tr("Layer"), m_layer),
                     labelled(tr("Sample"), m_sample)});
    for (QComboBox* box : {m_overlay, m_channels})
        connect(box, &QComboBox::activated, this, &ImageViewer::fetch);
    for (QLineEdit* field : {m_black, m_white})
        connect(field, &QLineEdit::editingFinished, this, &ImageViewer::fetch);
    for (QCheckBox* box : {m_autoRange, m_flip})
        connect(box, &QCheckBox::clicked, this, &ImageViewer::fetch);
    for (QSpinBox* box : {m_mip, m_layer, m_sample})
        connect(box, &QSpinBox::valueChanged, this, &ImageViewer::fetch);
}

void ImageViewer::showImage(const ImageSource& source) {
    if (std::exchange(m_source, source).id != source.id) {
        const QSignalBlocker quiet[] = {QSignalBlocker(m_mip), QSignalBlocker(m_layer),
                                        QSignalBlocker(m_sample)};
        m_mip->setMaximum(std::max(0, source.mips - 1));
        m_layer->setMaximum(std::max(0, source.layers - 1));
        m_sample->setMaximum(std::max(0, source.samples - 1));
        m_mip->setValue(0);
        m_layer->setValue(0);
        m_sample->setValue(-1);
        // Depths crowd below 1, and stencil values near 0.
        m_autoRange->setChecked(source.id == "depth" || source.id == "stencil");
        if (source.kind == SourceKind::Resource && m_channels->findData("depth") < 0) {
            m_channels->addItem(tr("Depth"), "depth");
            m_channels->addItem(tr("Stencil"), "stencil");
        }
        m_channels->setCurrentIndex(0);
    }
    fetch();
}

void ImageViewer::forget() {
    m_valueLane.cancel();
    m_summaryLane.cancel();
    m_rest.stop();
    m_valuePath.clear();
    m_source = m_shown = {};
    m_pane->showNotice({tr("Replaying…")});
    m_value->clear();
}

void ImageViewer::offerControls() {
    m_overlay->parentWidget()->setVisible(m_source.kind != SourceKind::Resource);
    m_overlay->setEnabled(m_source.id.startsWith("color"));
    const bool overlaid = m_overlay->isEnabled() && m_overlay->currentIndex() > 0;
    m_legend->setText(tr(overlays[m_overlay->currentIndex()].legend));
    m_legend->setVisible(overlaid);
    const bool adjustable = !overlaid && m_source.kind != SourceKind::Route;
    for (QWidget* control : QList<QWidget*>{m_channels, m_autoRange, m_flip, m_range})
        control->setEnabled(adjustable);
    for (QLineEdit* field : {m_black, m_white})
        field->setEnabled(adjustable && !m_autoRange->isChecked());
    m_mip->parentWidget()->setVisible(m_source.mips > 1);
    m_layer->parentWidget()->setVisible(m_source.layers > 1);
    m_sample->parentWidget()->setVisible(m_source.samples > 1 &&
                                         m_session.offers("FD/Texture.png?sample"));
}

QString ImageViewer::imageArguments(const QString& route) const {
    QString path =
        withArguments(m_session.root() + route, {{"draw", m_source.draw}, {"id", m_source.id}});
    if (m_source.mips > 1)
        path = withArgument(path, "mip", m_mip->value());
    if (m_source.layers > 1)
        path = withArgument(path, "layer", m_layer->value());
    if (m_source.samples > 1 && m_sample->value() >= 0)
        path = withArgument(path, "sample", m_sample->value());
    const QString channels = m_channels->currentData().toString();
    return channels.size() > 1 ? withArgument(path, "aspect", channels) : path;
}

std::optional<QString> ImageViewer::picturePath() const {
    if (m_source.kind == SourceKind::Route)
        return m_session.root() + m_source.id;
    const QString target =
        withArgument(m_session.root() + "FD/GetFrameBufferImage.png", "draw", m_source.draw);
    if (m_source.id.startsWith("color") && m_overlay->currentIndex() > 0) {
        const QString path = withArgument(target, "overlay", m_overlay->currentData().toString());
        return m_source.id == "color" ? path : withArgument(path, "output", m_source.id.mid(5));
    }

    const QString plain = imageArguments("FD/Texture.png");
    QString path = plain;
    if (const QString channels = m_channels->currentData().toString(); channels.size() == 1)
        path = withArgument(path, "channels", channels);
    if (m_flip->isChecked())
        path = withArgument(path, "flip", 1);
    if (m_autoRange->isChecked())
        return withArgument(path, "range", "auto");
    if ((m_black->text() + m_white->text()).trimmed().isEmpty())
        return path == plain && m_source.id == "color" ? target : path;
    const auto range = typedRange();
    if (!range)
        return std::nullopt;
    return withArgument(path, "range",
                        QString::number(range->first, 'g', 10) + ',' +
                            QString::number(range->second, 'g', 10));
}

std::optional<RangeSlider::Range> ImageViewer::typedRange() const {
    const auto limit = [](const QLineEdit& field, double usual) {
        return field.text().trimmed().isEmpty() ? usual : models::typedNumber(field.text());
    };
    const auto black = limit(*m_black, 0);
    const auto white = limit(*m_white, 1);
    return black && white && *black < *white ? std::optional(std::pair(*black, *white))
                                             : std::nullopt;
}

void ImageViewer::readSummary() {
    if (m_source.kind == SourceKind::Route || m_source.id.isEmpty())
        return;
    const QString letter = m_channels->currentData().toString();
    m_summaryLane.get(
        {withArgument(imageArguments("FD/Texture.xml"), "bins", 96)}, connection::readSummary,
        [this, letter](std::vector<connection::ChannelSummary> channels) {
            if (channels.size() > 1)
                std::erase_if(channels, [&](const connection::ChannelSummary& one) {
                    return letter.size() == 1 ? one.name != letter : one.name == "a";
                });
            m_range->setChannels(std::move(channels));
            showRange();
        },
        connection::ignoreFailure);
}

// Under Auto, the fields tell the range that was chosen.
void ImageViewer::showRange() {
    const auto chosen = m_autoRange->isChecked() ? m_range->finiteRange() : std::nullopt;
    if (m_autoRange->isChecked()) {
        m_black->clear();
        m_white->clear();
    }
    const RangeSlider::Range usual = chosen.value_or(std::pair(0.0, 1.0));
    const bool waits = m_autoRange->isChecked() && !chosen;
    m_black->setPlaceholderText(waits ? "…" : QString::number(usual.first, 'g', 4));
    m_white->setPlaceholderText(waits ? "…" : QString::number(usual.second, 'g', 4));
    m_range->setRange(chosen ? usual : typedRange().value_or(usual));
    m_summary->setText(m_range->summary());
}

void ImageViewer::fetch() {
    offerControls();
    if (m_source.id.isEmpty())
        return;
    if (const QString subject = imageArguments("") + m_channels->currentData().toString();
        std::exchange(m_summarised, subject) != subject) {
        m_summaryLane.cancel();
        m_range->setChannels({});
    }
    showRange();
    const std::optional<QString> path = picturePath();
    if (!path) {
        m_lane.cancel();
        return m_pane->showNotice(
            {tr("The range needs two numbers, the lower one first, such as 0.9 and 1.")});
    }
    QString valuePath;
    if (m_source.kind == SourceKind::Resource) {
        valuePath = imageArguments("FD/Texels.xml");
    } else if (m_source.kind == SourceKind::Target) {
        valuePath = withArgument(m_session.root() + "FD/Pixel.xml", "draw", m_source.draw);
        if (const int output = m_source.id.mid(5).toInt(); output > 0)
            valuePath = withArgument(valuePath, "target", output);
    }
    const auto take = [=, this, source = m_source,
                       flipped = m_flip->isEnabled() && m_flip->isChecked()](const QImage& image) {
        m_shown = source;
        m_valuePath = valuePath;
        m_shownFlipped = flipped;
        m_canvas->setImage(image);
        m_pane->showContent();
        setMark(m_mark);
        readValue();
        m_rest.start();
        emit arrived(image.size());
    };
    m_lane.get(
        {m_session.ownsServer() ? withArgument(*path, "unpacked", 1) : *path, tr("Replaying")},
        connection::readPicture, take,
        [this, source = m_source](const connection::Failure& failure) {
            if (failure.status == 400 && fallBack && fallBack(source))
                return;
            m_shown = source;
            m_valueLane.cancel();
            m_value->clear();
            m_pane->showFailure(failure, [this] { fetch(); });
            emit arrived({});
        });
}

QPoint ImageViewer::unflipped(QPoint pixel) const {
    return m_shownFlipped ? QPoint(pixel.x(), m_canvas->image().height() - 1 - pixel.y()) : pixel;
}

void ImageViewer::setMark(std::optional<QPoint> pixel) {
    m_mark = pixel;
    m_canvas->setMark(pixel ? std::optional(unflipped(*pixel)) : std::nullopt);
}

// The picture has eight bits of what may be floats, so the value is asked for.
void ImageViewer::readValue() {
    const std::optional<QPoint> hovered = m_canvas->hovered();
    if (!hovered) {
        m_valueLane.cancel();
        return m_value->setText(
            m_shown.kind == SourceKind::Resource
                ? tr("Point at a texel for its value. Scroll to zoom, drag to move.")
                : tr("Click a pixel for its history, right-click for more. Scroll to zoom."));
    }
    const QPoint pixel = unflipped(*hovered);
    const QString place = QString("x %1, y %2").arg(pixel.x()).arg(pixel.y());
    if (!m_valueLane.busy())
        m_value->setText(place);
    if (!m_valuePath.isEmpty())
        m_valueLane.get(
            {withArguments(m_valuePath, {{"x", pixel.x()}, {"y", pixel.y()}})},
            connection::readPixel,
            [this, place](const protocol::PixelValue& value) {
                m_value->setText(place + " · " + pixelText(value, " · ", 4));
            },
            [this, place](const connection::Failure& failure) {
                m_value->setText(place + " · " + failure.message);
            });
}

void ImageViewer::savePicture() {
    if (!m_pane->showsContent())
        return;
    const QString name =
        models::fileNameFor(QString("draw %1 %2").arg(m_shown.draw).arg(m_shown.id));
    chooseFile(this, FileMode::Save, tr("Save the picture"), tr("PNG images (*.png)"),
               name + ".png", [this, image = m_canvas->image()](const QString& path) {
                   const auto write = [image, path] {
                       QBuffer png;
                       image.save(&png, "PNG");
                       return models::writeFile(path, png.data());
                   };
                   m_writer.run(write,
                                [this](const QString& problem) { m_session.report(problem); });
               });
}

} // namespace stillframe::client::views
