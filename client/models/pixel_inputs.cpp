#include "client/models/pixel_inputs.h"

#include "client/models/pipeline_facts.h"

namespace stillframe::client::models {

using connection::withArguments;

PixelInputs::PixelInputs(Session& session)
    : m_session(session), m_lane(session.link()), m_followLane(session.link()) {
    connect(&session.frame(), &CapturedFrame::captureChanged, &m_followLane,
            &connection::RequestLane::cancel);
}

void PixelInputs::clear() {
    m_lane.cancel();
    m_inputs.clear();
    emit changed();
}

void PixelInputs::read(int draw, const std::string& target, QPoint pixel) {
    constexpr double sameShape = 0.03; // halving an odd size changes the proportions a little
    clear();
    m_draw = draw;
    const ResourceIndex& resources = m_session.frame().resources();
    const protocol::Resource* written = resources.find(target);
    for (const protocol::Resource* one : resources.readBy(draw)) {
        if (!isImage(*one) || std::ranges::binary_search(one->writtenBy, std::uint32_t(draw)))
            continue;
        Input& input = m_inputs.emplace_back(Input{one->id, lastWriterBefore(*one, draw)});
        if (!written || !isImage(*written) || input.writer == 0)
            continue;
        const double across = double(one->width) / written->width;
        const double down = double(one->height) / written->height;
        if (std::abs(across / down - 1) < sameShape)
            input.place = QPoint(int((pixel.x() + 0.5) * across), int((pixel.y() + 0.5) * down));
    }
    std::stable_partition(m_inputs.begin(), m_inputs.end(),
                          [](const Input& one) { return one.place.has_value(); });
    emit changed();
    readValue(0);
}

void PixelInputs::readValue(std::size_t position) {
    const std::optional<QPoint> place =
        position < m_inputs.size() ? m_inputs[position].place : std::nullopt;
    if (!place)
        return;
    m_lane.get(
        {withArguments(m_session.root() + "FD/Texels.xml", {{"draw", m_draw},
                                                            {"id", toQt(m_inputs[position].id)},
                                                            {"x", place->x()},
                                                            {"y", place->y()}})},
        connection::readPixel,
        [this, position](protocol::PixelValue value) {
            m_inputs[position].value = std::move(value);
            emit changed();
            readValue(position + 1);
        },
        [this, position](const connection::Failure&) { readValue(position + 1); });
}

void PixelInputs::follow(const Input& input) {
    const auto show = [this, id = toQt(input.id)] { emit m_session.focus().resourceWanted(id); };
    if (!input.place)
        return show();
    const auto pick = [this, show, id = input.id, writer = input.writer,
                       place = *input.place](const protocol::StagePage& page) {
        m_session.frame().select(writer);
        protocol::Stage targets = page.stage;
        for (protocol::Property& property : targets.properties)
            property.section = protocol::Section::Textures;
        for (const Binding& target : bindingsOf(targets))
            if (target.valueOf("resource") == id)
                return m_session.focus().pick(
                    {{place, writer, toQt(target.slot).mid(5).toInt(), true}});
        show(); // a shader stored to it
    };
    m_followLane.get(
        {connection::withArgument(m_session.root() + "FD/Pipeline/OM/Textures.xml", "draw",
                                  input.writer),
         tr("Following the pixel")},
        connection::readReply<protocol::StagePage>, pick,
        [this](const connection::Failure& failure) { m_session.reportFailure(failure); });
}

} // namespace stillframe::client::models
