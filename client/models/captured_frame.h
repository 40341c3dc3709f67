// Owns what is known of the open capture, and the one selected draw that every view follows. UI
// thread.
#pragma once

#include "client/connection/server_link.h"
#include "client/models/counter_table.h"
#include "client/models/draw_tree.h"

#include <QImage>

namespace stillframe::client::models {

class CapturedFrame : public QObject {
    Q_OBJECT

public:
    struct Picture {
        int draw = 0; // trails the selection while a newer one is on its way
        QImage image;
        QString problem; // why there is no image
    };

    explicit CapturedFrame(connection::ServerLink& link);

    void load(const QString& root); // /PID/API/
    void clear();
    void cancel();
    void select(int draw); // 0 is the frame's start
    void profile();

    bool isOpen() const { return m_open; }
    bool isProfiling() const { return m_counterLane.busy(); }
    QString activity() const;
    int selected() const { return m_selected; }
    DrawTree& draws() { return m_draws; }
    CounterTable& counters() { return m_counters; }
    const Picture& picture() const { return m_picture; }
    const std::optional<protocol::Fidelity>& fidelity() const { return m_fidelity; }

signals:
    void changed(); // opened, closed, checked, or busy with something else
    void selectionChanged();
    void pictureChanged();
    void failed(const QString& message);

private:
    void fetchPicture();
    void showPicture(Picture picture);
    connection::RequestLane::Failed report();

    connection::RequestLane m_loadLane;
    connection::RequestLane m_pictureLane;
    connection::RequestLane m_counterLane;
    QString m_root;
    bool m_open = false;
    int m_selected = 0;
    DrawTree m_draws;
    CounterTable m_counters{m_draws};
    Picture m_picture;
    std::optional<protocol::Fidelity> m_fidelity;
};

} // namespace stillframe::client::models
