//! The `wanderlab` program.

fn main() -> std::process::ExitCode {
    wanderlab::main()
}
