//! Modules' documentation: as ansible-doc shows it, and as reference pages.

pub mod markdown;
mod page;
mod python;
pub mod text;

pub use page::Page;
