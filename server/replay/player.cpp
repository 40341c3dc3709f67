#include "server/replay/player.h"

#include "protocol/link/debugging_messages.h"
#include "server/support/error.h"
#include "server/support/log.h"

namespace stillframe::server::replay {

using protocol::Message;

struct Player::Job {
    Message request;
    protocol::Bytes experiments;
    // Under the player's lock.
    std::deque<protocol::Progress> news;
    std::optional<Message> answer;
    std::optional<KeptError> error;
};

protocol::Bytes Player::ask(Message request, protocol::Bytes experiments, Caller& caller) {
    const auto job = std::make_shared<Job>(Job{std::move(request), std::move(experiments)});
    std::unique_lock lock(m_mutex);
    m_queue.push_back(job);
    m_changed.notify_all();
    while (!job->error) {
        if (job->answer && job->news.empty()) {
            if (job->answer->type == protocol::MessageType::Reply)
                return std::move(job->answer->payload);
            const auto failure = protocol::decode<protocol::Failure>(job->answer->payload);
            throw Error(failure.callersFault ? Fault::BadValue : Fault::Failed, "{}",
                        failure.message);
        }
        if (job->news.empty())
            m_changed.wait_for(lock, waitSlice);
        const auto news = std::exchange(job->news, {});
        const bool waiting = !job->answer;
        lock.unlock();
        for (const protocol::Progress& progress : news)
            caller.report(progress);
        if (waiting)
            caller.checkPresent();
        lock.lock();
    }
    job->error->raise();
}

std::shared_ptr<Player::Job> Player::nextJob(const std::stop_token& stop) {
    std::unique_lock lock(m_mutex);
    for (;;) {
        m_changed.wait(lock, [&] { return !m_queue.empty() || stop.stop_requested(); });
        if (m_queue.empty())
            return nullptr;
        std::shared_ptr<Job> job = m_queue.front().lock();
        m_queue.pop_front();
        if (job)
            return job;
    }
}

void Player::work(const std::stop_token& stop) {
    constexpr std::size_t mostUnreadNews = 64;
    while (const std::shared_ptr<Job> job = nextJob(stop)) {
        // A check would cost the kernel's debugger its place.
        auto [process, experiments] =
            m_idle.take(this, job->request.type != protocol::MessageType::CheckKernel);
        const auto update = [&](const auto& change) {
            const std::lock_guard lock(m_mutex);
            change();
            m_changed.notify_all();
        };
        const auto passOn = [&](protocol::Progress progress) {
            update([&] {
                if (job->news.size() == mostUnreadNews)
                    job->news.pop_front();
                job->news.push_back(std::move(progress));
            });
        };
        // Other questions are over sooner than a new player would have loaded the capture.
        const auto unwanted = [&] {
            return stop.stop_requested() ||
                   (protocol::isProfiling(job->request.type) && job.use_count() == 1);
        };
        try {
            if (process && !process->alive()) {
                tell("the player ended while it was idle; starting a new one.");
                process.reset();
            }
            if (!process) {
                process = m_start();
                experiments = protocol::encode(protocol::SetExperiments{});
            }
            Message answer;
            if (experiments != job->experiments) {
                answer = process->exchange(
                    {protocol::MessageType::SetExperiments, 0, job->experiments}, passOn, unwanted);
                experiments = answer.type == protocol::MessageType::Reply ? job->experiments
                                                                          : protocol::Bytes();
            }
            if (answer.type == protocol::MessageType::Reply)
                answer = process->exchange(job->request, passOn, unwanted);
            m_idle.put(this, {std::move(process), std::move(experiments)});
            update([&] { job->answer = std::move(answer); });
        } catch (const std::exception& error) {
            process.reset();
            update([&] { job->error = keep(error); });
        }
    }
}

} // namespace stillframe::server::replay
