//! The `cfnforge` command.

// A build is mostly small allocations, at which this is far quicker than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cfnforge::run_command_line()
}
