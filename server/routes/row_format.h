// The layout of a buffer's rows as a user types it, such as `position:float3,color:nubyte4`. Any
// thread.
#pragma once

#include "base/format.h"
#include "protocol/data/inspection_data.h"
#include "server/support/value.h"

namespace stillframe::server {

class RowFormat {
public:
    // Throws a BadValue error that lists the types.
    explicit RowFormat(const Value& text);

    std::size_t size() const { return m_size; } // in bytes
    // Each whole row that starts at a multiple of the stride.
    protocol::Table decode(protocol::ByteView bytes, std::size_t stride) const;

private:
    struct Field {
        base::Channel channel;
        std::size_t offset;
    };

    void add(const Value& field);

    std::vector<protocol::Column> m_columns;
    std::vector<Field> m_fields; // one for each component of each column
    std::size_t m_size = 0;
};

} // namespace stillframe::server
