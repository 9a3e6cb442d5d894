//! The binary with the heavy and the rare modules, which a host gets when a call needs it.

fn main() -> std::process::ExitCode {
    ferrible_modules::extra_main()
}
