//! Hands a task to the workers, and takes in what they send back.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use ferrible_events::Event;
use ferrible_inventory::HostId;
use ferrible_value::Result;
use ferrible_vars::Store;
use foldhash::HashMap;
use futures_channel::{mpsc, oneshot};
use futures_util::StreamExt;

use super::Batch;
use crate::execute::{Completed, Job};

/// Work on the controller alone gains nothing from more threads than cores, but for a lookup that waits.
static BUSY_THREADS: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from).max(2));

type Finish<'a> = dyn FnMut(Completed) -> Result<()> + 'a;

/// One task for some hosts. Each of its workers takes the next host until none is left.
struct Work {
    job: Job,
    store: Arc<Store>,
    hosts: Vec<HostId>,
    next: Arc<AtomicUsize>,
    /// Results are shown in the hosts' order, rather than as they come.
    in_order: bool,
}

enum Message {
    Event(Event),
    Done(Vec<Done>),
}

struct Done {
    position: usize,
    held_back: Vec<Event>,
    completed: Result<Completed>,
}

impl Work {
    fn serve(&self, sender: &mpsc::UnboundedSender<Message>) {
        // Sending fails only once the coordinator has given up on the task.
        let send = |message| sender.unbounded_send(message).is_ok();
        let mut finished = Vec::new();
        while !sender.is_closed() {
            let position = self.next.fetch_add(1, Relaxed);
            let Some(&host) = self.hosts.get(position) else { break };
            let held_back = RefCell::new(Vec::new());
            let emit = |event| {
                if self.in_order { held_back.borrow_mut().push(event) } else { _ = send(Message::Event(event)) }
            };
            let completed = self.job.execute(self.store.clone(), host, &emit);
            finished.push(Done { position, held_back: held_back.take(), completed });
            if !self.in_order {
                send(Message::Done(std::mem::take(&mut finished)));
            }
        }
        send(Message::Done(finished));
    }
}

impl Batch<'_> {
    pub(super) async fn dispatch(
        &self,
        job: &Job,
        hosts: &[HostId],
        throttle: Option<usize>,
        finish: &mut Finish<'_>,
    ) -> Result<()> {
        let _turn = self.throttles.turn(job.task.id, throttle).await;
        let width = self.run.pool.limit().min(throttle.unwrap_or(usize::MAX));
        if width > 1 {
            if hosts.len() > width && throttle.is_none() && !self.connected_ahead.get() && job.always_connects() {
                self.connected_ahead.set(true);
                job.connect_ahead(&self.run.snapshot(), hosts);
            }
            return self.dispatch_together(job, hosts, width, finish).await;
        }
        // One at a time, each host sees what the one before it set.
        for host in hosts.chunks(1) {
            self.dispatch_together(job, host, 1, finish).await?;
        }
        Ok(())
    }

    async fn dispatch_together(
        &self,
        job: &Job,
        hosts: &[HostId],
        width: usize,
        finish: &mut Finish<'_>,
    ) -> Result<()> {
        let next = Arc::new(AtomicUsize::new(0));
        let in_order = hosts.len() > 1 && job.never_waits();
        let work = Arc::new(Work {
            job: job.clone(),
            store: self.run.snapshot(),
            hosts: hosts.to_vec(),
            next: next.clone(),
            in_order,
        });
        let (sender, mut receiver) = mpsc::unbounded();
        for _ in 0..width.min(hosts.len()).min(if in_order { *BUSY_THREADS } else { usize::MAX }) {
            let (work, sender) = (work.clone(), sender.clone());
            self.run.pool.submit(move || {
                work.serve(&sender);
                drop(work);
            })?;
        }
        drop((work, sender));

        // What can wait until the workers have let go of the snapshot does, since the store is then changed in place.
        let mut waiting = Vec::new();
        // After an error, the other hosts' results still count: they may have changed something.
        let mut outcome = Ok(());
        let mut conclude = |done: Done| {
            done.held_back.into_iter().for_each(|event| self.run.emit(event));
            if let (Err(error), Ok(())) = (done.completed.and_then(&mut *finish), &outcome) {
                next.store(hosts.len(), Relaxed);
                outcome = Err(error);
            }
        };
        while let Some(message) = receiver.next().await {
            match message {
                Message::Event(event) => self.run.emit(event),
                Message::Done(done) if in_order || hosts.len() == 1 => waiting.extend(done),
                Message::Done(done) => done.into_iter().for_each(&mut conclude),
            }
        }
        waiting.sort_by_key(|done| done.position);
        waiting.into_iter().for_each(conclude);
        outcome
    }
}

/// `throttle` under `free`, where each host comes to a task by itself.
#[derive(Default)]
pub(super) struct Throttles(RefCell<HashMap<u64, Gate>>);

#[derive(Default)]
struct Gate {
    inside: usize,
    waiting: VecDeque<oneshot::Sender<()>>,
}

struct Turn<'a>(&'a Throttles, u64);

impl Throttles {
    async fn turn(&self, task: u64, limit: Option<usize>) -> Option<Turn<'_>> {
        let limit = limit?;
        let (sender, receiver) = oneshot::channel();
        {
            let mut gates = self.0.borrow_mut();
            let gate = gates.entry(task).or_default();
            if gate.inside < limit {
                gate.inside += 1;
                return Some(Turn(self, task));
            }
            gate.waiting.push_back(sender);
        }
        receiver.await.ok().map(|()| Turn(self, task))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        if let Some(gate) = self.0.0.borrow_mut().get_mut(&self.1) {
            let passed_on = std::iter::from_fn(|| gate.waiting.pop_front()).any(|next| next.send(()).is_ok());
            gate.inside -= usize::from(!passed_on);
        }
    }
}
