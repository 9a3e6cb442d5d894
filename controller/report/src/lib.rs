//! The reporters that turn events into output, and the screen that they share with warnings and prompts.

mod callbacks;
mod compare;
mod diff;
mod digest;
mod errors;
mod event_log;
mod files;
mod live;
mod markup;
mod page;
mod reporters;
mod results;
mod screen;

pub use reporters::{Foreign, Reporters, Wishes};
pub use results::show_notices;
pub use screen::{Color, Screen, Stream, printable};
