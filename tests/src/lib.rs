//! The end-to-end cases: folders with a playbook and its expected transcript. See `tests/README.md`.

mod case;
mod engine;
mod hosts;
mod run;
pub mod transcript;

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
pub use case::Case;
pub use engine::Engine;
pub use hosts::HostSet;
pub use libtest_mimic::Arguments;
use libtest_mimic::Trial;

/// The root of the checkout.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("tests/ is inside the checkout")
}

/// Runs each case as a test of `binary`. Those that need test hosts or ansible-core count as ignored tests.
pub fn test(arguments: &Arguments, binary: &Path, cases: Vec<Case>) -> Result<ExitCode> {
    let engine = Arc::new(Engine::ferrible(binary)?);
    let trials = cases.into_iter().map(|case| {
        let (engine, on_request) = (Arc::clone(&engine), case.suite().is_some());
        Trial::test(case.name().to_owned(), move || case.check(&engine).map_err(|error| format!("{error:#}").into()))
            .with_ignored_flag(on_request)
    });
    Ok(libtest_mimic::run(arguments, trials.collect()).exit_code())
}

/// The `main` of the test binary. `$FERRIBLE_BIN` takes the place of the binary that cargo built.
pub fn main(built: &str) -> Result<ExitCode> {
    let binary = std::env::var_os("FERRIBLE_BIN").unwrap_or_else(|| built.into());
    let (mut arguments, mut cases) = (Arguments::from_args(), Case::all()?);
    if let Ok(suite) = std::env::var("FERRIBLE_SUITE") {
        cases.retain(|case| case.suite() == Some(&suite));
        arguments.include_ignored = true;
    }
    test(&arguments, Path::new(&binary), cases)
}
