// One block of a capture in the server's memory. Copies share its bytes. Any thread.
#pragma once

#include "protocol/link/target_messages.h"

#include <memory>

namespace stillframe::server::debuggee {

struct Block {
    protocol::BlockType type{};
    std::uint32_t take = 0;
    std::shared_ptr<const protocol::Bytes> owner;
    protocol::ByteView bytes;

    static Block of(protocol::BlockType type, protocol::Bytes bytes) {
        auto owner = std::make_shared<const protocol::Bytes>(std::move(bytes));
        return {type, 0, owner, *owner};
    }

    // From the payload of a CaptureBlock, without copying its bytes.
    static Block received(protocol::Bytes payload) {
        struct Head {
            protocol::BlockType type{};
            std::uint32_t take = 0;
            std::uint32_t size = 0;
        } head;
        protocol::WireReader(payload).get(head);
        if (head.size != payload.size() - sizeof head)
            throw protocol::WireError("a block does not have the size that it claims");
        Block block = of(head.type, std::move(payload));
        block.take = head.take;
        block.bytes = block.bytes.subspan(sizeof head);
        return block;
    }
};

} // namespace stillframe::server::debuggee
