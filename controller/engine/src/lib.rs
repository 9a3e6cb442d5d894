//! Strategies, handlers and the task executor. It emits events, and prints nothing.
//!
//! One thread, the coordinator, walks each play ([`batch`]) and alone changes the run's state. Worker threads run a
//! task for a host ([`execute`]) over a snapshot of the variables, and hand back what should change.

mod batch;
mod effects;
mod execute;
mod journal;
mod keywords;
mod ledger;
mod magic;
mod play;
mod pool;
mod run;
mod selection;
mod setup;
mod vars_files;
mod wait;

pub use journal::{Debt, Journal};
pub use magic::{ANSIBLE_VERSION, globals, layers_of};
pub use run::{Outcome, Run};
pub use setup::{Options, Setup};
pub use vars_files::with_vars_files;
