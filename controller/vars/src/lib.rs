//! Layered, lazy variables that remember where each came from.
//!
//! Nothing is merged ahead of time. A [`Scope`] is a stack of shared maps, asked from the strongest down, over a
//! snapshot of the [`Store`].

mod fact_cache;
mod facts;
mod host_table;
mod hostvars;
mod layer;
mod scope;
mod sources;
mod store;

pub use fact_cache::FactCache;
pub use host_table::HostState;
pub use layer::{Definition, Layer, Layers, Level};
pub use scope::Scope;
pub use store::Store;
