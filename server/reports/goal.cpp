#include "server/reports/goal.h"

#include "base/scope_exit.h"
#include "base/text.h"
#include "server/launch/hooking.h"
#include "server/launch/shell.h"
#include "server/support/words.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::server::reports {
namespace {

namespace fs = std::filesystem;
using protocol::Bytes;
using protocol::PixelFormat;
using Facts = replay::PlayerLoss::Facts;

std::string textOf(const Facts& loss) {
    return fmt::format("the replay {} in {}", loss.ending, base::printableLine(loss.call));
}

std::string whyNoPicture(const Replayed& replayed) {
    if (replayed.loss)
        return textOf(*replayed.loss);
    return replayed.failure.empty() ? "the frame ends with no picture" : replayed.failure;
}

template <class Channel>
std::string channelsText(const Bytes& value) {
    std::array<Channel, 4> channels{};
    std::memcpy(channels.data(), value.data(), sizeof channels);
    return fmt::to_string(fmt::join(channels, ", "));
}

class PixelGoal : public Goal {
public:
    PixelGoal(std::pair<std::uint32_t, std::uint32_t> at, replay::Capture& original,
              std::uint64_t frame, Caller& caller)
        : m_x(at.first), m_y(at.second), m_original(original), m_frame(frame), m_caller(caller) {}

    void learn(const Replayed& original) override {
        if (!original.picture)
            throw Error(Fault::Failed, "there is no pixel to keep: {}. {}", whyNoPicture(original),
                        original.loss ? "Use --crash." : "Choose another frame, or use --test.");
        const protocol::Image& picture = *original.picture;
        if (m_x >= picture.width || m_y >= picture.height)
            throw Error(Fault::BadValue,
                        "pixel {},{} lies outside the picture, which is {} by {}. Count from 0,0 "
                        "at the top left.",
                        m_x, m_y, picture.width, picture.height);
        m_shape = {picture.width, picture.height, picture.format};
        m_value = valueIn(picture);
    }

    std::string text() const override {
        return fmt::format("pixel {},{} is {}", m_x, m_y, textOfValue(m_value));
    }

    Leads leads() override {
        Leads leads;
        if (m_value[0] == leads.startByte)
            leads.startByte += 2;
        const std::uint32_t lastDraw = m_original.listedFrame(m_frame, m_caller).lastDraw();
        try {
            const protocol::GetPixelHistory question{.x = m_x, .y = m_y};
            for (const protocol::PixelEvent& event : m_original.ask(question, m_caller).events) {
                if (event.fate != protocol::Fate::Passed || event.draw > lastDraw ||
                    event.when != protocol::PixelEvent::When::At)
                    continue;
                leads.needed.insert(event.draw);
                if (event.before.color != event.after.color || leads.lastDraw == 0)
                    leads.lastDraw = event.draw;
            }
        } catch (const Error& error) {
            // The search can do without.
            if (error.fault() == Fault::Interrupted)
                throw;
        }
        return leads;
    }

    bool holds(const fs::path& /*file*/, const Replayed& replayed,
               std::uint32_t /*lastDraw*/) override {
        const Bytes value = replayed.picture ? valueIn(*replayed.picture) : Bytes();
        m_whyNot = value.empty() ? whyNoPicture(replayed) : "it was " + textOfValue(value);
        return value == m_value;
    }

    std::string whyNot() const override { return m_whyNot; }

private:
    Bytes valueIn(const protocol::Image& picture) const {
        if (std::tuple(picture.width, picture.height, picture.format) != m_shape)
            return {};
        const std::size_t size = bytesPerPixel(picture.format);
        const std::uint8_t* first =
            &picture.pixels[(std::size_t(m_y) * picture.width + m_x) * size];
        return {first, first + size};
    }

    std::string textOfValue(const Bytes& value) const {
        switch (std::get<PixelFormat>(m_shape)) {
        case PixelFormat::RgbaFloat:
            return channelsText<float>(value);
        case PixelFormat::RgbaInt:
            return channelsText<std::int32_t>(value);
        case PixelFormat::RgbaUint:
            return channelsText<std::uint32_t>(value);
        default:
            return channelsText<std::uint8_t>(value);
        }
    }

    std::uint32_t m_x;
    std::uint32_t m_y;
    replay::Capture& m_original;
    std::uint64_t m_frame;
    Caller& m_caller;
    std::tuple<std::uint32_t, std::uint32_t, PixelFormat> m_shape;
    Bytes m_value;
    std::string m_whyNot;
};

class CrashGoal : public Goal {
public:
    CrashGoal(replay::Capture& original, Caller& caller) : m_original(original), m_caller(caller) {}

    void learn(const Replayed& original) override {
        if (!original.loss)
            throw Error(Fault::Failed,
                        "the capture's replay neither crashes nor hangs here{}{}. Reduce it on the "
                        "driver that does, or use --pixel or --test.",
                        original.failure.empty() ? "" : ", but: ", original.failure);
        m_loss = *original.loss;
        // In any other call, a driver may be working on earlier draws.
        for (const protocol::Event& event : m_original.events(m_caller))
            if (event.kind == protocol::Event::Kind::Draw && event.draw == m_loss.draw)
                m_isInDraw = m_loss.call.ends_with(event.call);
    }

    std::string text() const override { return textOf(m_loss); }
    Leads leads() override { return {.lastDraw = m_isInDraw ? m_loss.draw : 0}; }

    bool holds(const fs::path& /*file*/, const Replayed& replayed,
               std::uint32_t lastDraw) override {
        m_whyNot = replayed.loss
                       ? fmt::format("{}, at draw {}", textOf(*replayed.loss), replayed.loss->draw)
                       : "the replay lived";
        return replayed.loss && replayed.loss->ending == m_loss.ending &&
               withoutCount(replayed.loss->call) == withoutCount(m_loss.call) &&
               (!m_isInDraw || replayed.loss->draw == lastDraw);
    }

    std::string whyNot() const override { return m_whyNot; }

private:
    // Of "submit 3".
    static std::string withoutCount(const std::string& activity) {
        const std::size_t space = activity.find_last_not_of("0123456789");
        return space != activity.npos && activity[space] == ' ' ? activity.substr(0, space)
                                                                : activity;
    }

    replay::Capture& m_original;
    Caller& m_caller;
    Facts m_loss;
    bool m_isInDraw = false;
    std::string m_whyNot;
};

class CommandGoal : public Goal {
public:
    CommandGoal(std::string command, Runtime& runtime, Caller& caller)
        : m_command(std::move(command)), m_runtime(runtime), m_caller(caller) {}

    void learn(const Replayed& /*original*/) override {}
    std::string text() const override { return "the test passes"; }
    Leads leads() override { return {}; }
    bool readsFile() const override { return true; }

    bool holds(const fs::path& file, const Replayed& /*replayed*/,
               std::uint32_t /*lastDraw*/) override {
        const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output(
            std::fopen(m_output.string().c_str(), "wb"), std::fclose);
        if (!output)
            throw Error(Fault::Failed, "cannot write {}: {}. Set TMPDIR to a folder with room.",
                        m_output.string(), describeErrno());
        os::Spawn spawn = launch::shellCommand(m_command, fs::absolute(file).string());
        spawn.output = fileno(output.get());
        // A Ctrl-C that reached it would pass for its verdict.
        spawn.ownSession = true;
        os::Children& children = m_runtime.children;
        const os::ProcessId test = children.start(spawn);
        const base::ScopeExit end([&] {
            children.signalProgram(test, os::killSignal, launch::servesSystem);
            children.discard(test);
        });
        std::optional<os::ExitStatus> status;
        while (!(status = children.waitFor(test, waitSlice)))
            m_caller.checkPresent();
        m_status = *status;
        return m_status.shellCode() == 0;
    }

    std::string whyNot() const override {
        constexpr std::size_t mostShown = 500;
        const Bytes all = os::readOwnFile(m_output.string());
        const std::string last(all.end() - std::ptrdiff_t(std::min(all.size(), mostShown)),
                               all.end());
        return fmt::format(
            "it {}{}{}", m_status.describe(),
            trimmed(last).empty() ? "" : ", and printed: ", base::printable(trimmed(last)));
    }

private:
    std::string m_command;
    Runtime& m_runtime;
    Caller& m_caller;
    fs::path m_output = m_runtime.folder.newPath("test-output");
    os::ExitStatus m_status;
};

} // namespace

std::unique_ptr<Goal> makeGoal(const Keep& keep, Runtime& runtime, replay::Capture& original,
                               std::uint64_t frame, Caller& caller) {
    if (keep.pixel)
        return std::make_unique<PixelGoal>(*keep.pixel, original, frame, caller);
    if (keep.crash)
        return std::make_unique<CrashGoal>(original, caller);
    return std::make_unique<CommandGoal>(keep.test, runtime, caller);
}

} // namespace stillframe::server::reports
