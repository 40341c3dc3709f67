#include "server/reports/reducer.h"

#include "server/reports/summary.h"
#include "server/support/log.h"
#include "server/support/words.h"

#include <algorithm>

namespace stillframe::server::reports {
namespace {

namespace fs = std::filesystem;
using protocol::BlockType;
using protocol::Soundness;

constexpr int runsOfOriginal = 5;
constexpr int runsOfResult = 3;

protocol::CaptureInfo reducedInfo(protocol::CaptureInfo info, bool strips) {
    if (strips) {
        info.program = "program";
        info.arguments.clear();
        info.pid = 0;
        info.warnings.clear();
        std::erase_if(info.environment, [](const std::string& variable) {
            return variable.find_first_of("/\\") != variable.npos;
        });
    }
    std::erase(info.warnings, protocol::reducedWarning);
    info.warnings.emplace(info.warnings.begin(), protocol::reducedWarning);
    return info;
}

const protocol::FrameRecord& frameOf(const replay::Capture& capture, const ReductionPlan& plan) {
    const std::vector<protocol::FrameRecord>& all = capture.frames();
    // One that the program did not finish has no picture.
    if (plan.frame == 0 && plan.keep.pixel && !all.back().whole() && all.size() > 1)
        return all[all.size() - 2];
    return capture.frame(plan.frame);
}

} // namespace

Reducer::Reducer(Runtime& runtime, replay::Capture& original, ReductionPlan plan, Caller& caller)
    : m_runtime(runtime), m_original(original), m_plan(std::move(plan)), m_caller(caller),
      m_frame(frameOf(original, m_plan)),
      m_goal(makeGoal(m_plan.keep, runtime, original, m_frame.number, *this)),
      m_scratch(runtime.folder.newPath("candidate").concat(".sfc")) {}

Reducer::~Reducer() {
    os::removeFile(m_scratch.string());
}

void Reducer::checkPresent() {
    m_caller.checkPresent();
    if (m_best && m_plan.timeLimit && Clock::now() - m_start > *m_plan.timeLimit)
        throw Error(Fault::Interrupted, "the time limit has passed.");
}

Replayed Reducer::replay(const fs::path& file, std::uint64_t frame) try {
    OwnPlayer player(m_runtime, file, m_original.info().api, *this);
    protocol::TriedReplay tried = player.ask(protocol::TryReplay{{}, frame, m_soundness});
    if (tried.picture && !tried.picture->consistent())
        return {.failure = "the player's picture is malformed"};
    if (!tried.lostAtDraw)
        return {tried.sound, std::move(tried.picture)};
    std::string call = "a submit";
    for (const protocol::Event& event : player.ask(protocol::GetEvents{}))
        if (event.kind == protocol::Event::Kind::Draw && event.draw == *tried.lostAtDraw)
            call = event.call;
    return {.loss = replay::PlayerLoss::Facts{"lost its device", call, *tried.lostAtDraw}};
} catch (const replay::PlayerLoss& loss) {
    return {.loss = loss.facts};
} catch (const Error& error) {
    if (error.fault() == Fault::Interrupted)
        throw;
    const std::string message = error.what();
    return {.failure = message.substr(0, message.find_last_not_of('.') + 1)};
}

void Reducer::checkOriginal() {
    m_caller.report({"trying the original"});
    m_editor.emplace(m_runtime, m_original.path(), m_original.info().api,
                     static_cast<Caller&>(*this));
    // A candidate must keep the API's rules as far as the original does. Or else a crash could be
    // kept by a new fault of the program's own.
    Replayed replayed = replay(m_original.path(), m_frame.number);
    while (!replayed.sound && m_soundness != Soundness::Any) {
        m_soundness = Soundness(int(m_soundness) - 1);
        replayed = replay(m_original.path(), m_frame.number);
    }
    m_goal->learn(replayed);
    m_leads = m_goal->leads();
    int held = 0;
    std::string whyNot;
    for (int run = 0; run < runsOfOriginal; ++run) {
        if (run != 0 && !m_goal->readsFile())
            replayed = replay(m_original.path(), m_frame.number);
        if (m_goal->holds(m_original.path(), replayed, m_leads.lastDraw))
            ++held;
        else
            whyNot = m_goal->whyNot();
    }
    if (held == 0)
        throw Error(Fault::Failed,
                    "the test does not hold on the original: {}. It must exit with 0 for a capture "
                    "that has the fault.",
                    whyNot);
    if (held < runsOfOriginal)
        throw Error(Fault::Failed,
                    "\"{}\" holds on the original only at times: in {} of {} runs. Once, {}. Use a "
                    "--test that tries several times.",
                    m_goal->text(), held, runsOfOriginal, whyNot);
}

void Reducer::takeApart() {
    m_list = m_editor->ask(protocol::ListSteps{{}, m_frame.number});
    checkSteps(m_list);
    m_stage = "calls that change nothing";
    for (protocol::Cut cut : {withoutIdleSteps(m_list), protocol::Cut()}) {
        cut.strips = m_plan.strips;
        if (tryCut(cut, keptSteps(m_list, cut)))
            return;
    }
    throw Error(
        Fault::Failed,
        "\"{}\" holds on the original, but not on a copy with all its draws: {}. A copy has "
        "only frame {}, the objects that it reaches, and its own replay as its picture.{}",
        m_goal->text(), m_goal->whyNot(), m_frame.number,
        m_plan.strips ? " Try without --strip: drivers go by a program's name." : "");
}

void Reducer::write(const Candidate& candidate, const fs::path& path, bool scratch) const {
    protocol::CaptureInfo info = reducedInfo(m_original.info(), m_plan.strips);
    info.frame = m_frame.number;
    protocol::ContainerWriter file(path, scratch);
    file.append(BlockType::Info, encodeCaptureInfo(info));
    for (const protocol::Parcel& block : candidate.blocks)
        if (block.type >= BlockType::FirstApiBlock)
            file.append(block.type, block.bytes);
    // Its times and alarms were the program's.
    const protocol::FrameRecord record{.number = m_frame.number,
                                       .window = m_frame.window,
                                       .naming = m_frame.naming,
                                       .hasPicture = candidate.picture && m_frame.whole(),
                                       .end = m_frame.end};
    if (record.hasPicture)
        file.append(BlockType::Presented, protocol::encode(*candidate.picture));
    file.append(BlockType::Frame, protocol::encode(record));
    file.finish();
}

bool Reducer::holds(Candidate& candidate) {
    std::uint32_t lastDraw = 0;
    for (std::size_t at = 0; at < m_list.steps.size(); ++at)
        if (const std::uint32_t draw = m_list.steps[at].draw;
            candidate.kept[at] && draw != 0 && draw <= m_leads.lastDraw)
            ++lastDraw;
    write(candidate, m_scratch, true);
    const Replayed replayed = replay(m_scratch, 0);
    if (!replayed.sound)
        return false;
    candidate.picture = replayed.picture;
    if (m_goal->readsFile())
        write(candidate, m_scratch, true);
    return m_goal->holds(m_scratch, replayed, lastDraw);
}

bool Reducer::tryCut(const protocol::Cut& cut, const std::vector<bool>& kept) {
    ++m_tries;
    Candidate candidate{cut, kept};
    m_editor->ask(protocol::WriteCut{{}, cut});
    m_editor->takeParcels([&](auto& block) { candidate.blocks.push_back(std::move(block)); });
    const bool isBetter = holds(candidate);
    if (isBetter)
        m_best = std::move(candidate);
    if (m_best)
        m_caller.report(
            {fmt::format("{}: {} left, after {}", m_stage, sizeText(m_list, m_best->kept),
                         m_tries == 1 ? "1 try" : fmt::format("{} tries", m_tries))});
    return isBetter;
}

// The search takes any one success for proof, so it can end on something that is only often true.
void Reducer::confirm() {
    for (int run = 0; run < runsOfResult; ++run) {
        Candidate again = *m_best;
        if (!holds(again)) {
            m_whyStopped =
                fmt::format("it holds on the result only at times. Once, {}.", m_goal->whyNot());
            return;
        }
    }
}

void Reducer::run() {
    checkOriginal();
    takeApart();
    try {
        Search(m_list, m_best->cut, m_leads, std::bind_front(&Reducer::tryCut, this))
            .run([&](std::string_view stage) { m_stage = stage; });
        m_plan.timeLimit.reset();
        confirm();
    } catch (const std::exception& error) {
        m_whyStopped = describe(error) + " This is the best so far.";
    }
}

void Reducer::save(const fs::path& path) const {
    write(*m_best, path, false);
}

std::string Reducer::summary() const {
    return fmt::format("Kept: {}\n{} of {}, after {} tries in {:.1f} s\n{}", m_goal->text(),
                       sizeText(m_list, m_best->kept),
                       sizeText(m_list, std::vector(m_list.steps.size(), true)), m_tries,
                       Seconds(Clock::now() - m_start).count(),
                       remainsText(m_list, m_best->cut, m_best->kept));
}

} // namespace stillframe::server::reports
