//! The binary that every host gets: the session, and the modules that most runs use.

fn main() -> std::process::ExitCode {
    ferrible_modules::core_main()
}
