//! The `wanderlab` program.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    wanderlab::main()
}

/// A page has no command line. It calls the functions that the library exports.
#[cfg(target_arch = "wasm32")]
fn main() {
    use wanderlab as _;
}
