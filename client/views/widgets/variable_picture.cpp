#include "client/views/widgets/variable_picture.h"

#include "client/connection/replies.h"
#include "protocol/forms/shader_forms.h"

#include <QBoxLayout>

namespace stillframe::client::views {
namespace {

QImage readPicture(const QByteArray& png) {
    QImage picture = QImage::fromData(png, "PNG");
    if (picture.isNull())
        throw std::runtime_error("it is not a picture");
    return picture;
}

QString readSummary(const QByteArray& xml) {
    const auto values = connection::readReply<protocol::ValuesSummary>(xml);
    QString summary = QObject::tr("%1 in %2 pixels").arg(toQt(values.type)).arg(values.pixels);
    if (!values.lowest.empty())
        summary += QObject::tr(", from %1 to %2").arg(toQt(values.lowest), toQt(values.highest));
    if (values.notFinite != 0)
        summary += QObject::tr("; %1 are NaN or infinite").arg(values.notFinite);
    return (QStringList(summary + '.') + toQt(values.warnings)).join(' ');
}

} // namespace

VariablePicture::VariablePicture(connection::RequestLane& pictureLane,
                                 connection::RequestLane& summaryLane)
    : m_pictureLane(pictureLane), m_summaryLane(summaryLane) {
    m_line->setMinimum(1);
    m_turn->setSpecialValueText(tr("last"));
    m_turn->setToolTip(tr("Which of the times that the line runs"));
    m_canvas->setToolTip(tr("Click a pixel to trace it"));
    m_pane->setContent(newColumn({m_canvas, m_summary}, 0));
    auto* controls = new ControlBar(
        {m_name, labelled(tr("Line"), m_line), labelled(tr("Turn"), m_turn), m_range});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 2, 2, 2);
    layout->addWidget(controls);
    layout->addWidget(m_pane, 1);
    connect(m_name, &QLineEdit::returnPressed, this, &VariablePicture::refresh);
    connect(m_range, &QComboBox::activated, this, &VariablePicture::refresh);
    for (const QSpinBox* box : {m_line, m_turn})
        connect(box, &QSpinBox::valueChanged, this, &VariablePicture::refresh);
    connect(m_canvas, &ImageCanvas::picked, this, [this](QPoint pixel) { picked(pixel); });
}

void VariablePicture::setDraw(const QString& routes, int draw, std::optional<QPoint> pixel) {
    m_routes = routes;
    m_draw = draw;
    m_ofFragments = pixel.has_value();
    m_canvas->setMark(pixel);
    refresh();
}

void VariablePicture::showVariable(const QString& name, int source, int line) {
    const QSignalBlocker quiet(m_line);
    m_name->setText(name);
    m_line->setValue(line);
    m_source = source;
    refresh();
}

void VariablePicture::refresh() {
    using connection::withArgument;
    m_pictureLane.cancel();
    m_summaryLane.cancel();
    const QString name = m_name->text().trimmed();
    if (!m_ofFragments)
        return m_pane->showNotice({tr("Only a fragment shader's variables make a picture.")});
    if (name.isEmpty() || !isVisible())
        return m_pane->showNotice({tr("Name a variable, or double-click one under Variables.")});
    const auto route = [&](const char* file) {
        const QString path = connection::withArguments(
            m_routes + file,
            {{"draw", m_draw}, {"name", name}, {"source", m_source}, {"line", m_line->value()}});
        return m_turn->value() == 0 ? path : withArgument(path, "turn", m_turn->value());
    };
    const auto failed = [this](const connection::Failure& failure) {
        m_pane->showNotice({failure.message});
    };
    m_summary->clear();
    if (!m_pane->showsContent())
        m_pane->showNotice({tr("Drawing the variable…")});
    m_pictureLane.get(
        {withArgument(route("ShaderValues.png"), "range", m_range->currentData().toString()),
         tr("Drawing the variable")},
        readPicture,
        [this](const QImage& picture) {
            m_canvas->setImage(picture);
            m_pane->showContent();
        },
        failed);
    m_summaryLane.get(
        {route("ShaderValues.xml"), tr("Drawing the variable")}, readSummary,
        [this](const QString& summary) { m_summary->setText(summary); }, failed);
}

} // namespace stillframe::client::views
