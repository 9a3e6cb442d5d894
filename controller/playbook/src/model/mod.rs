//! Plays, roles, blocks and tasks, as the engine runs them.
//!
//! Everything static is settled here: imports are spliced in, tags are applied, names are resolved. What may differ
//! by host stays a raw `Value`, which the engine renders.

mod frame;
mod play;
mod role;
mod task;

pub use frame::{Frame, Keyword};
pub use play::{Play, Playbook, Prompt};
pub use role::Role;
pub use task::{Action, Block, Handler, Loop, LoopControl, Provider, Register, Step, Task};
