// The idle way of a command that has only numbers, handles and arrays of those. It writes the bytes
// that writeCall would, but sooner, since the compiler knows their types. It calls nothing, so
// that a hook saves few registers, and ends by jumping to the driver. Any thread.
#pragma once

#include "wrappers/vk/capture/frames.h"
#include "wrappers/vk/capture/tracking/open_buffers.h"

namespace stillframe::vk {

template <class Value>
struct Many {
    const Value* first;
    std::uint32_t count;
};

template <class Value>
Many(const Value*, std::uint32_t) -> Many<Value>;

class QuickLog {
public:
    // Each of these gives false if the call must take the full way.
    [[gnu::always_inline]] bool open(VkCommandBuffer handle) {
        const OpenBuffer& place = OpenBuffer::placeOf(handle);
        if (watched.load(std::memory_order_relaxed) ||
            place.handle.load(std::memory_order_relaxed) != handle) [[unlikely]]
            return false;
        next = &place.device->call;
        m_buffer = place.tracked;
        return true;
    }
    // The full way takes hold of one.
    [[gnu::always_inline]] bool holds(VkPipelineLayout layout) const {
        return m_buffer->holds(wordOf(layout));
    }
    [[gnu::always_inline]] bool wantsNoStack() const { return !m_buffer->wantsCallStacks; }
    [[gnu::always_inline]] bool write(Entry entry, VkCommandBuffer handle,
                                      const auto&... values) const {
        const std::size_t size = (sizeOf(values) + ... + sizeof(std::uint64_t));
        if (!m_buffer->log.hasRoom(sizeof(CallHeader) + size)) [[unlikely]]
            return false;
        std::uint8_t* at = m_buffer->log.takeRoom(sizeof(CallHeader) + size);
        put(at, CallHeader{entry, 0, std::uint32_t(size)});
        put(at, wordOf(handle));
        (put(at, values), ...);
        return true;
    }

    void countDraw() const { ++m_buffer->draws; }

    const Functions* next = nullptr;

private:
    // NOLINTBEGIN(bugprone-sizeof-expression): a value may be a handle
    template <class Value>
    static std::size_t sizeOf(const Value& /*value*/) {
        return sizeof(Value);
    }
    template <class Value>
    static std::size_t sizeOf(const Many<Value>& all) {
        return sizeof all.count + (all.first != nullptr ? all.count * sizeof(Value) : 0);
    }
    template <class Value>
    static void put(std::uint8_t*& at, const Value& value) {
        std::memcpy(std::exchange(at, at + sizeof(Value)), &value, sizeof(Value));
    }
    template <class Value>
    [[gnu::always_inline]] static void put(std::uint8_t*& at, const Many<Value>& all) {
        put(at, all.first != nullptr ? all.count : protocol::calls::noValues);
        const auto* from = reinterpret_cast<const std::uint8_t*>(all.first);
        std::size_t left = sizeOf(all) - sizeof all.count;
        const auto copyBy = [&](auto step) {
            for (; left >= step; left -= step, from += step, at += step) {
                std::memcpy(at, from, step);
                asm("" : "+r"(left)); // or else the compiler makes a call of the loop
            }
        };
        copyBy(std::integral_constant<std::size_t, 16>());
        copyBy(std::integral_constant<std::size_t, std::min<std::size_t>(sizeof(Value), 4)>());
    }
    // NOLINTEND(bugprone-sizeof-expression)

    CommandBuffer* m_buffer = nullptr;
};

} // namespace stillframe::vk
