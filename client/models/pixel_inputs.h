// What a draw read, with each picture's value at the place of one pixel that the draw wrote. UI
// thread.
#pragma once

#include "client/models/session.h"

namespace stillframe::client::models {

class PixelInputs : public QObject {
    Q_OBJECT

public:
    struct Input {
        std::string id;
        int writer = 0; // the last draw before; 0 if none wrote it
        // Only for a picture that was drawn, in the target's proportions. Where else a shader
        // samples, only stepping through it can tell.
        std::optional<QPoint> place;
        std::optional<protocol::PixelValue> value; // once it has come
    };

    explicit PixelInputs(Session& session);

    void read(int draw, const std::string& target, QPoint pixel);
    void clear();
    const std::vector<Input>& all() const { return m_inputs; }
    // Goes to that pixel after its writer. An input with no such place is just shown.
    void follow(const Input& input);

signals:
    void changed();

private:
    void readValue(std::size_t position);

    Session& m_session;
    connection::RequestLane m_lane;
    connection::RequestLane m_followLane;
    int m_draw = 0;
    std::vector<Input> m_inputs;
};

} // namespace stillframe::client::models
