//! The reporters that turn events into output, and the screen that they share with warnings and prompts.

mod callbacks;
mod compare;
mod diff;
mod errors;
mod files;
mod markup;
mod reporters;
mod results;
mod screen;

pub use reporters::{Foreign, Reporters, Wishes};
pub use screen::{Color, Screen, Stream, printable};
