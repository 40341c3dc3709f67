#include "client/models/shader_drafts.h"

#include "client/models/files.h"

#include <QDir>
#include <QFileInfo>
#include <algorithm>

namespace stillframe::client::models {

ShaderDrafts::Draft& ShaderDrafts::of(const protocol::TitledStage& stage) {
    const QString source = sourcesOf(stage).join('\n');
    const QString program = toQt(stage.program);
    const QString name = toQt(stage.name());
    // The server evens out the ends of lines.
    const auto isShown = [&](QString text) {
        return text.replace("\r\n", "\n").replace('\r', '\n') == source;
    };
    for (Draft& draft : m_drafts) {
        if (draft.program == program && draft.stage == name &&
            (draft.original == source ||
             (isReplaced(stage) && std::ranges::any_of(draft.applied, isShown))))
            return draft;
    }
    return m_drafts.emplace_back(Draft{program, name, source, source});
}

int ShaderDrafts::unsavedCount() const {
    return static_cast<int>(std::ranges::count_if(m_drafts, &Draft::isUnsaved));
}

QString ShaderDrafts::saveAll(const QString& folder) {
    for (Draft& draft : m_drafts) {
        if (!draft.isUnsaved())
            continue;
        const QString stem = QDir(folder).filePath(fileNameFor(draft.program + ' ' + draft.stage));
        QString path = stem + ".txt";
        for (int number = 2; QFileInfo::exists(path); ++number)
            path = stem + '-' + QString::number(number) + ".txt";
        if (QString problem = writeFile(path, draft.text.toUtf8()); !problem.isEmpty())
            return problem;
        draft.saved = draft.text;
    }
    return {};
}

} // namespace stillframe::client::models
