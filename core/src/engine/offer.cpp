#include "engine/offer.hpp"

#include <limits>
#include <thread>

#include "engine/worker.hpp"

namespace dynpool::detail {

Offer::~Offer() {
  if (lock_) {
    waiter_.reset();
    if (has_key_ && engine_.release_key(*job_)) engine_.idle_.summon_if_needed();
    lock_.unlock();
  }
  if (evicted_) {
    victim_claim_.collect();
    Engine::drop(victim_, Reason::evicted);
  }
}

std::optional<Refusal> Offer::run() {
  for (;;) {
    if (auto refusal = refuse_outright()) return refusal;
    const Load load = engine_.load();
    applicant_.behind_key = job_ != nullptr && job_->ticket.key && !has_key_ &&
                            engine_.keys_.is_taken(*job_->ticket.key);

    switch (const Verdict verdict = decide(load, engine_.settings_, applicant_)) {
      case Verdict::start_thread:
        if (try_start_thread(load)) return std::nullopt;
        break;
      case Verdict::enqueue:
      case Verdict::hold:
        if (engine_.threads_ == 0 && Worker::being_started_here()) {
          return refuse(Reason::no_thread, policy(Reason::no_thread));
        }
        if (try_queue(load, verdict)) return std::nullopt;
        break;
      case Verdict::refuse:
        if (auto refusal = handle_no_room(load)) return refusal;
    }
  }
}

std::optional<Refusal> Offer::refuse_outright() {
  if (engine_.state_ != PoolState::running)
    return refuse(Reason::shutdown, policy(Reason::shutdown));
  if (job_ == nullptr) return std::nullopt;
  const TimePoint deadline = job_->ticket.deadline;
  const bool expired = deadline != TimePoint::max() && deadline <= engine_.now();
  if (!expired && !job_->cancel_requested()) return std::nullopt;

  const Reason reason = expired ? Reason::expired : Reason::cancelled;
  engine_.tally_.turn_away(Loss::drop(reason));
  return Refusal{reason, Rejection::discard};
}

bool Offer::try_start_thread(Load load) {
  take_key();
  waiter_.reset();
  keep_engine_alive();
  const Stamp stamp = task_.payload.stamp;
  if (!engine_.start_worker(lock_, &task_)) {
    applicant_.start_failed = true;
    return false;
  }
  has_key_ = false;
  ++load.threads;
  ++load.running;
  engine_.allowance_.renew(load, engine_.settings_, stamp);
  engine_.allowance_.revoke();  // that load is old by now, and good only for the peaks
  engine_.meter_fullness(engine_.load(), engine_.time_.stamp());
  return true;
}

bool Offer::try_queue(Load load, Verdict verdict) {
  if (engine_.threads_ == 0) {
    // The only thread is still being started. If that fails, the task must not be in the queue.
    const Unlocked unlocked{lock_};
    std::this_thread::sleep_for(std::chrono::microseconds{20});
    return false;
  }
  Lane& lane = engine_.queue_.prepare(engine_.level_of(task_.payload.tag));
  take_key();
  ++(verdict == Verdict::hold ? load.held : load.ready);
  note_accepted(load);
  verdict == Verdict::hold ? engine_.hold(lane, task_) : engine_.enqueue(lock_, lane, task_);
  return true;
}

void Offer::note_accepted(const Load& load) {
  waiter_.reset();
  has_key_ = false;
  const Settings& settings = engine_.settings_;
  engine_.allowance_.renew(load, settings, task_.payload.stamp);
  engine_.meter_fullness(load, task_.payload.stamp);

  if (settings.queue_timeout > Duration::zero() &&
      engine_.sweeper_->ticket.alarm == Ticket::Alarm::none) {
    engine_.arm_sweep(after(engine_.time_.time_of(task_.payload.stamp), settings.queue_timeout));
  }
}

std::optional<Refusal> Offer::handle_no_room(const Load& load) {
  engine_.meter_fullness(load, task_.payload.stamp);
  if (!applicant_.behind_key && !applicant_.start_failed) {
    engine_.allowance_.deny(engine_.queue_, load);
  }
  // As long as the pool has a thread, waiting or evicting can still make room.
  const Reason obstacle = load.threads > 0 ? Reason::saturated : Reason::no_thread;
  const Reason reason = applicant_.start_failed ? Reason::no_thread : obstacle;
  switch (const Rejection chosen = policy(obstacle)) {
    case Rejection::block:
      if (wait_for_room(load)) return std::nullopt;
      return refuse(reason, Rejection::abort);
    case Rejection::discard_oldest:
      if (evict(load)) return std::nullopt;
      return refuse(reason, Rejection::discard);
    case Rejection::caller_runs:
      take_key();
      return refuse(Reason::caller_runs, chosen);
    default:
      return refuse(reason, chosen);
  }
}

bool Offer::wait_for_room(const Load& load) {
  const TimePoint now = engine_.now();
  if (!waits_until_) waits_until_ = after(now, engine_.settings_.block_timeout);
  if (now >= *waits_until_) return false;
  if (!waiter_) {
    keep_engine_alive();
    waiter_.emplace(engine_.waiting_room_);
  }

  if (decide(load, engine_.settings_, {}) != Verdict::refuse) waiter_->wake_next();
  const std::int64_t version = engine_.layers_.version;
  const TimePoint deadline = job_ != nullptr ? job_->ticket.deadline : TimePoint::max();
  waiter_->wait(lock_, load.finished, engine_.settings_.queue_capacity,
                std::min(*waits_until_, deadline));
  task_.payload.stamp = engine_.time_.stamp();
  if (engine_.layers_.version != version) applicant_.start_failed = false;
  return true;
}

bool Offer::evict(const Load& load) {
  const Room room{load, engine_.settings_};
  if (evicted_ || room.slots < 0) return false;  // one eviction would not make room
  const int level = engine_.level_of(task_.payload.tag);
  engine_.queue_.prepare(level);  // so that nothing is evicted in vain
  keep_engine_alive();

  Rank limit{level, std::numeric_limits<Stamp>::max()};
  Job* held = engine_.keys_.oldest_held();
  if (held != nullptr && held->ticket.level > level) held = nullptr;
  if (held != nullptr) limit = {held->ticket.level, held->ticket.stamp};
  evicted_ =
      room.backlog > 0 && engine_.queue_.pop_least_urgent(limit, room.backlog, victim_claim_);
  if (!evicted_ && engine_.load().ready < load.ready) return true;  // workers may have made room
  evicted_ = evicted_ || (held != nullptr && engine_.extract(*held, victim_claim_));
  if (evicted_) engine_.write_off(victim_claim_.job(), Loss::rejection(Reason::evicted));
  return evicted_;
}

Rejection Offer::policy(Reason reason) const {
  if (when_full_ == WhenFull::give_up) return Rejection::discard;
  return policy_for(engine_.settings_.rejection, reason, applicant_, submitter_);
}

Refusal Offer::refuse(Reason reason, Rejection policy) {
  engine_.tally_.turn_away(Loss::rejection(reason));
  return {reason, policy, policy == Rejection::caller_runs && std::exchange(has_key_, false),
          keep_alive_};
}

void Offer::take_key() {
  if (job_ == nullptr || !job_->ticket.key || has_key_ || applicant_.behind_key) return;
  engine_.keys_.take(*job_->ticket.key);
  has_key_ = true;
}

}  // namespace dynpool::detail
