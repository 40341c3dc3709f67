// Text for people: what came from a program must never be taken for markup, and what people type
// must mean the same in any locale. Any thread.
#pragma once

#include <QLocale>
#include <QString>
#include <QStringList>
#include <QStringView>
#include <algorithm>
#include <cmath>
#include <optional>

namespace stillframe::client::models {

// Qt guesses whether a tooltip is HTML, so the only safe one is HTML that shows the text itself.
inline QString plainToolTip(const QString& text) {
    return "<p style='white-space:pre-wrap'>" + text.left(2000).toHtmlEscaped() + "</p>";
}

// "1 draw", "2 draws"
inline QString counted(qint64 count, const QString& noun) {
    return QLocale().toString(count) + ' ' + noun + (count == 1 ? "" : "s");
}

inline QString millisecondsText(double time) {
    return QLocale().toString(time, 'f', time < 10 ? 3 : 1) + " ms";
}

// With a decimal point or a decimal comma.
inline std::optional<double> typedNumber(const QString& text) {
    bool valid = false;
    const double number = text.trimmed().replace(',', '.').toDouble(&valid);
    return valid && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

// What a filter field looks for: all of its words, in any order and letter case.
class WordFilter {
public:
    explicit WordFilter(const QString& typed = {})
        : m_words(typed.simplified().split(' ', Qt::SkipEmptyParts)) {}

    bool empty() const { return m_words.empty(); }
    bool matches(std::initializer_list<QStringView> texts) const {
        return std::ranges::all_of(m_words, [&](const QString& word) {
            return std::ranges::any_of(
                texts, [&](QStringView text) { return text.contains(word, Qt::CaseInsensitive); });
        });
    }

private:
    QStringList m_words;
};

} // namespace stillframe::client::models
