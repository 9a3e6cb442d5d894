//! Modules' documentation: as ansible-doc shows it, and as reference pages.

pub mod markdown;
mod page;
mod python;
pub mod text;

pub use page::Page;

/// Descriptions of `meta` and the includes and imports, for [`Page::from_sdk`].
pub fn structural_actions() -> ferrible_value::Result<Vec<serde_json::Value>> {
    serde_json::from_value(python::parse(include_str!("structure.yml"))?).map_err(ferrible_value::Error::new)
}
