// The user's edits of shaders. They outlive the capture and the server, and come back when their
// shader is shown again. UI thread.
#pragma once

#include "client/models/pipeline_facts.h"

#include <list>

namespace stillframe::client::models {

class ShaderDrafts {
public:
    struct Draft {
        QString program;
        QString stage;
        QString original;
        QString text;
        QStringList applied; // each text that was sent to take the original's place
        QString saved;       // the text that was last written to a file

        bool isEdited() const { return text != original; }
        bool isUnsaved() const { return isEdited() && text != saved; }
    };

    // Makes one if that shader has none. It stays valid for as long as this object does.
    Draft& of(const protocol::TitledStage& stage);
    int unsavedCount() const;
    // Writes each unsaved one to a new file. Returns what went wrong; empty if nothing.
    QString saveAll(const QString& folder);

private:
    std::list<Draft> m_drafts;
};

} // namespace stillframe::client::models
