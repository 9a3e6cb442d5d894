//! Runs the cases under the checkout's `tests/`. It lives here because cargo builds a binary only for the tests of
//! its own package.

fn main() -> impl std::process::Termination {
    ferrible_tests::main(env!("CARGO_BIN_EXE_ferrible"))
}
