#include "client/views/widgets/card_list.h"

#include "client/models/plain_text.h"
#include "client/views/widgets/controls.h"

#include <QAbstractItemDelegate>
#include <QAbstractListModel>
#include <QModelIndexList>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyle>
#include <QStyleOptionViewItem>

namespace stillframe::client::views {

class CardList::Model : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    void replace(std::vector<Card> others) {
        beginResetModel();
        cards = std::move(others);
        endResetModel();
    }
    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(cards.size());
    }
    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
            return {};
        const Card& card = cards[index.row()];
        const QString text = card.title + "  " + card.tag + '\n' + card.text;
        return role == Qt::DisplayRole ? text : models::plainToolTip(text);
    }

    std::vector<Card> cards;
};

class CardList::Delegate : public QAbstractItemDelegate {
public:
    explicit Delegate(CardList& list) : QAbstractItemDelegate(&list), m_list(list) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Card& card = m_list.cards()[index.row()];
        const int line = option.fontMetrics.lineSpacing();
        // The same width with and without a scroll bar, or each would call for the other.
        const int width =
            m_list.maximumViewportSize().width() - m_list.verticalScrollBar()->sizeHint().width();
        const QRect room = textArea(card, {0, 0, width, 12 * line});
        const int text =
            card.text.isEmpty()
                ? 0
                : option.fontMetrics.boundingRect(room, wrapping, breakable(card.text)).height();
        return {1, line + std::min(text, room.height()) + 2 * margin + 1};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const Card& card = m_list.cards()[index.row()];
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        const auto setPen = [&](Tone tone) {
            painter->setPen(selected ? QColor(Qt::white) : colourOf(tone));
        };
        painter->save();
        if (selected)
            painter->fillRect(option.rect, option.palette.highlight());
        painter->setPen(washOf(Tone::Dim));
        painter->drawLine(option.rect.bottomLeft(), option.rect.bottomRight());
        if (card.swatch.isValid()) {
            setPen(Tone::Dim);
            painter->setBrush(card.swatch);
            painter->drawRect(option.rect.left() + margin, option.rect.top() + margin, swatchSide,
                              swatchSide);
        }
        if (card.hasThumbnail)
            paintThumbnail(*painter,
                           {option.rect.topLeft() + QPoint(margin, 3),
                            QSize(thumbnailWidth, option.rect.height() - 7)},
                           m_list.thumbnailOf(card));
        const QRect area = textArea(card, option.rect);
        setPen(card.tone);
        painter->drawText(area, Qt::AlignRight, card.tag);
        setPen(Tone::Plain);
        painter->drawText(area.adjusted(0, option.fontMetrics.lineSpacing(), 0, 0), wrapping,
                          breakable(card.text));
        QFont bold = option.font;
        bold.setBold(true);
        painter->setFont(bold);
        const int room = area.width() - option.fontMetrics.horizontalAdvance(card.tag + ' ');
        painter->drawText(
            area, Qt::AlignLeft,
            QFontMetrics(bold).elidedText(card.title.simplified(), Qt::ElideRight, room));
        painter->restore();
    }

private:
    static constexpr int margin = 5;
    static constexpr int swatchSide = 26;
    static constexpr int thumbnailWidth = 48;
    static constexpr int wrapping = Qt::TextWordWrap;

    // Names such as GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT are wider than a card.
    static QString breakable(QString text) {
        const QString mayBreak(QChar(0x200B));
        return text.replace('_', '_' + mayBreak).replace('(', '(' + mayBreak);
    }

    static QRect textArea(const Card& card, const QRect& row) {
        const int swatch = card.swatch.isValid() ? swatchSide + 8 : 0;
        return row.adjusted(margin + (card.hasThumbnail ? thumbnailWidth + 8 : swatch), margin,
                            -margin, -margin);
    }

    CardList& m_list;
};

CardList::CardList(const char* name) : m_model(new Model(this)) {
    setObjectName(name);
    setModel(m_model);
    setItemDelegate(new Delegate(*this));
    setResizeMode(Adjust);
    setWordWrap(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // A click on the chosen card counts too: the selected draw may have moved on.
    connect(this, &QListView::clicked, this, [this] {
        if (chosen && currentCard())
            chosen(Card(*currentCard()));
    });
}

void CardList::setCards(std::vector<Card> cards) {
    setLayoutMode(cards.size() > 500 ? Batched : SinglePass);
    m_model->replace(std::move(cards));
}

const std::vector<Card>& CardList::cards() const {
    return m_model->cards;
}

const Card* CardList::currentCard() const {
    const QModelIndexList rows = selectionModel()->selectedIndexes();
    return rows.empty() ? nullptr : &cards()[rows.front().row()];
}

void CardList::showKey(int key) {
    if (currentCard() && currentCard()->key == key)
        return;
    const QScopedValueRollback following(m_following, true);
    showRow(*this, m_model->index(static_cast<int>(std::ranges::find(cards(), key, &Card::key) -
                                                   cards().begin())));
}

void CardList::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
    QListView::selectionChanged(selected, deselected);
    if (chosen && !m_following && currentCard())
        chosen(Card(*currentCard()));
}

} // namespace stillframe::client::views
