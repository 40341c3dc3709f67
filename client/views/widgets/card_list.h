// A list whose rows have a title, some lines of text and perhaps a colour. UI thread.
#pragma once

#include "client/views/widgets/theme.h"

#include <QItemSelection>
#include <QListView>
#include <functional>
#include <vector>

namespace stillframe::client::views {

struct Card {
    QString title;
    QString tag;           // at the title's right
    Tone tone = Tone::Dim; // of the tag
    QString text;
    QColor swatch;
    int key = 0; // the owner's own
    bool hasThumbnail = false;
};

class CardList : public QListView {
public:
    explicit CardList(const char* name);

    void setCards(std::vector<Card> cards);
    const std::vector<Card>& cards() const;
    const Card* currentCard() const;
    void showKey(int key); // chooses a card with that key, or none, without telling `chosen`

    std::function<void(const Card&)> chosen;
    std::function<QImage(const Card&)> thumbnailOf;

private:
    class Model;
    class Delegate;
    void selectionChanged(const QItemSelection& selected,
                          const QItemSelection& deselected) override;

    Model* m_model;
    bool m_following = false;
};

} // namespace stillframe::client::views
