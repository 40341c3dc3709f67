// Thumbnails of what the selected draw writes and reads. UI thread.
#pragma once

#include "client/models/pipeline_facts.h"
#include "client/models/resource_thumbnails.h"

#include <QListWidget>

namespace stillframe::client::views {

class UseStrip : public QListWidget {
public:
    struct Use {
        QString slot; // such as color1, or the shader's name for it
        std::string id;
        bool isTarget = false;
    };

    explicit UseStrip(models::Session& session);

    void refresh(); // once the user rests on the draw
    void forget();
    const std::vector<Use>& uses() const { return m_uses; }

    std::function<void(const Use&)> chosen;
    std::function<void()> listed;

private:
    class Delegate;
    void fetch();
    void take(const protocol::TitledPipeline& pipeline);
    void addUses(const QString& heading, bool targets);

    models::Session& m_session;
    connection::RequestLane m_lane;
    models::ResourceThumbnails m_thumbnails;
    QTimer m_rest;
    std::vector<Use> m_uses;
};

} // namespace stillframe::client::views
