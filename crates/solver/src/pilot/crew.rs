//! Runs tasks on threads, and hands their batches out in the order of a depth-first search.
//!
//! The board lists the tasks in that order, and a free thread takes the first that waits. A task's
//! giver stays before it until it is taken, so the first task is always being searched. A thread
//! that is ahead of the reader stops once the board holds too much.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread::JoinHandle;
use std::time::Duration;

use exacta_matrix::Problem;

use super::worker::{Batch, Job, Sequel, Worker};
use crate::ledger::Remainder;
use crate::{Goal, Settings};

const BYTES_PER_THREAD: usize = 8 << 20;
/// How long the reader waits before it lets its caller look for a stop.
const PATIENCE: Duration = Duration::from_millis(10);

pub enum Next {
    Batch(Batch),
    NotYet,
    Done,
}

pub struct Crew {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
    /// One for each thread. Without threads, the reader works itself with the only one. Each is
    /// locked before the board.
    hands: Vec<Arc<Mutex<Option<Hand>>>>,
}

struct Shared {
    problem: Arc<Problem>,
    settings: Settings,
    goal: Goal,
    board: Mutex<Board>,
    /// For the reader, and for the threads.
    has_batch: Condvar,
    has_changed: Condvar,
}

#[derive(Default)]
struct Board {
    slots: VecDeque<Slot>,
    slots_made: u64,
    bytes: usize,
    /// The reader wants the cores for something else.
    is_held: bool,
    is_dismissed: bool,
}

struct Slot {
    id: u64,
    /// Until it is taken.
    job: Option<Box<Job>>,
    batches: VecDeque<Batch>,
    is_finished: bool,
}

/// A worker, and the slot that it is filling.
struct Hand {
    worker: Worker,
    slot: Option<u64>,
}

impl Crew {
    pub fn new(
        problem: Arc<Problem>,
        settings: Settings,
        goal: Goal,
        jobs: impl Iterator<Item = Job>,
    ) -> Self {
        let mut board = Board::default();
        jobs.for_each(|job| board.insert(board.slots.len(), Box::new(job)));
        let shared = Shared {
            problem,
            settings,
            goal,
            board: Mutex::new(board),
            has_batch: Condvar::new(),
            has_changed: Condvar::new(),
        };
        Self { shared: Arc::new(shared), threads: Vec::new(), hands: Vec::new() }
    }

    /// Brings the number of threads up to `count`, as far as the system allows.
    pub fn hire(&mut self, count: usize) {
        while self.threads.len() < count
            && self.shared.settings.threads > 1
            && self.hands.len() == self.threads.len()
        {
            let (shared, hand) = (self.shared.clone(), Arc::default());
            let own = Arc::clone(&hand);
            let Ok(thread) = std::thread::Builder::new().spawn(move || shared.serve(&own)) else {
                break;
            };
            self.threads.push(thread);
            self.hands.push(hand);
        }
    }

    pub fn problem(&self) -> &Arc<Problem> {
        &self.shared.problem
    }

    /// Stops the threads until the next batch is asked for.
    pub fn hold(&self) {
        self.shared.lock().is_held = true;
    }

    /// Adds all that the reader has not had, once each thread has ended its batch. It changes nothing.
    pub fn remainder(&self, mut rest: Remainder) -> Option<Remainder> {
        let was_held = std::mem::replace(&mut self.shared.lock().is_held, true);
        let hands: Vec<_> = self.hands.iter().map(|hand| lock(hand)).collect();
        let mut board = self.shared.lock();
        board.is_held = was_held;
        self.shared.has_changed.notify_all();
        for slot in &board.slots {
            for batch in &slot.batches {
                (rest.counts[batch.tree], rest.nodes) = (
                    rest.counts[batch.tree] + batch.stats.solutions,
                    rest.nodes + batch.stats.nodes,
                );
                rest.ready.extend_from_slice(&batch.solutions);
            }
            rest.tasks.extend(slot.job.as_ref().map(|job| job.task.clone()));
            for hand in hands
                .iter()
                .flat_map(|hand| hand.as_ref())
                .filter(|hand| hand.slot == Some(slot.id))
            {
                let (tasks, ready) = hand.worker.remainder()?;
                rest.tasks.extend(tasks);
                rest.ready.extend(ready);
            }
        }
        Some(rest)
    }

    pub fn next(&mut self) -> Next {
        let shared = &*self.shared;
        let mut board = shared.lock();
        if std::mem::take(&mut board.is_held) {
            shared.has_changed.notify_all();
        }
        loop {
            let Some(first) = board.slots.front_mut() else { return Next::Done };
            if let Some(batch) = first.batches.pop_front() {
                if first.is_finished && first.batches.is_empty() {
                    board.slots.pop_front();
                }
                if board.bytes > shared.most_bytes() {
                    shared.has_changed.notify_all();
                }
                board.bytes -= batch.size();
                return Next::Batch(batch);
            } else if self.threads.is_empty() {
                drop(board);
                self.hands.resize_with(1, Arc::default);
                shared.work(lock(&self.hands[0]).get_or_insert_with(|| shared.hand()));
                board = shared.lock();
            } else {
                let waited =
                    shared.has_batch.wait_timeout(board, PATIENCE).expect("no thread has panicked");
                if waited.1.timed_out() {
                    assert!(
                        !self.threads.iter().any(JoinHandle::is_finished),
                        "a thread has panicked"
                    );
                    return Next::NotYet;
                }
                board = waited.0;
            }
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread has panicked")
}

impl Drop for Crew {
    fn drop(&mut self) {
        if let Ok(mut board) = self.shared.board.lock() {
            board.is_dismissed = true;
        }
        self.shared.has_changed.notify_all();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Board> {
        lock(&self.board)
    }

    fn most_bytes(&self) -> usize {
        BYTES_PER_THREAD.saturating_mul(self.settings.threads)
    }

    fn hand(&self) -> Hand {
        Hand { worker: Worker::new(self.problem.clone(), self.settings, self.goal), slot: None }
    }

    fn serve(&self, hand: &Mutex<Option<Hand>>) {
        let mut last_filled = None;
        loop {
            let is_busy = lock(hand).as_ref().is_some_and(|hand: &Hand| hand.slot.is_some());
            let must_wait = |board: &mut Board| {
                let is_ahead = |position: usize| position > 0 || board.slots[0].batches.len() > 1;
                let is_full = board.bytes > self.most_bytes()
                    && last_filled.and_then(|id| board.position(id)).is_some_and(is_ahead);
                !board.is_dismissed
                    && (is_full
                        || board.is_held
                        || !is_busy && board.slots.iter().all(|slot| slot.job.is_none()))
            };
            if self
                .has_changed
                .wait_while(self.lock(), must_wait)
                .expect("no thread has panicked")
                .is_dismissed
            {
                return;
            }
            last_filled = self.work(lock(hand).get_or_insert_with(|| self.hand()));
        }
    }

    /// Makes one batch, if the hand has a task or one waits, and gives the slot that it went to.
    fn work(&self, hand: &mut Hand) -> Option<u64> {
        if hand.slot.is_none() {
            let (id, job) =
                self.lock().slots.iter_mut().find_map(|slot| Some((slot.id, slot.job.take()?)))?;
            hand.slot = Some(id);
            hand.worker.start(*job);
        }
        let (id, (batch, sequel)) = (hand.slot?, hand.worker.advance());
        let mut board = self.lock();
        let position = board.position(id).expect("a slot stays until it is finished");
        board.bytes += batch.size();
        board.slots[position].batches.push_back(batch);
        match sequel {
            Sequel::Ends => (board.slots[position].is_finished, hand.slot) = (true, None),
            Sequel::Continues(jobs) => {
                for job in jobs.into_iter().rev() {
                    board.insert(position + 1, Box::new(job));
                    self.has_changed.notify_all();
                }
            }
        }
        if position == 0 {
            self.has_batch.notify_one();
        }
        Some(id)
    }
}

impl Board {
    fn insert(&mut self, position: usize, job: Box<Job>) {
        self.slots_made += 1;
        self.slots.insert(
            position,
            Slot {
                id: self.slots_made,
                job: Some(job),
                batches: VecDeque::new(),
                is_finished: false,
            },
        );
    }

    fn position(&self, id: u64) -> Option<usize> {
        self.slots.iter().position(|slot| slot.id == id)
    }
}
