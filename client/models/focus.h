// What the user has pointed at besides a draw. Views meet here, so that none knows of another. UI
// thread.
#pragma once

#include "client/connection/stepping.h"
#include "protocol/data/debugging_data.h"

#include <QObject>
#include <QPoint>
#include <QString>
#include <optional>
#include <vector>

namespace stillframe::client::models {

class Focus : public QObject {
    Q_OBJECT

public:
    struct Pixel {
        QPoint at;
        int draw = 0;             // whose target it is of
        int output = 0;           // which of that draw's colour targets
        bool seeksWriter = false; // the last draw up to that one to write it is to be selected
    };

    // The draws that use the resource that is being looked at.
    struct Uses {
        std::vector<std::uint32_t> reads;
        std::vector<std::uint32_t> writes;
    };

    void pick(const std::optional<Pixel>& pixel) {
        m_pixel = pixel;
        emit pixelChanged();
    }
    void markUses(Uses uses) {
        m_uses = std::move(uses);
        emit usesChanged();
    }
    void setFindings(std::vector<protocol::Finding> findings) {
        m_findings = std::move(findings);
        emit findingsChanged();
    }
    const std::vector<protocol::Finding>& findings() const { return m_findings; } // by draw
    const std::optional<Pixel>& pixel() const { return m_pixel; }
    const Uses& uses() const { return m_uses; }

signals:
    void pixelChanged();
    void usesChanged();
    void findingsChanged();
    void faultedValueWanted(); // of the selected draw
    void resourceWanted(const QString& id);
    void reductionWanted(QPoint pixel, bool strips);
    void shaderWanted(const QString& stage);
    void shaderRunWanted(const connection::ShaderRun& run); // of the selected draw
    void kernelLineWanted(const QString& file, int line, const QString& workItem);

private:
    std::optional<Pixel> m_pixel;
    Uses m_uses;
    std::vector<protocol::Finding> m_findings;
};

} // namespace stillframe::client::models
