//! A library for `LD_PRELOAD` that kills its process just before the Nth change to a folder, where N is `KILL_AT`.
//! `kills.rs` compiles it. It is no module of the tests.

use std::ffi::{c_char, c_int, c_uint};
use std::sync::atomic::{AtomicUsize, Ordering};

const WORKING_FOLDER: c_int = -100;
const REMOVE_FOLDER: c_int = 0x200;
const SIGKILL: c_int = 9;

unsafe extern "C" {
    fn renameat(from_folder: c_int, from: *const c_char, to_folder: c_int, to: *const c_char) -> c_int;
    fn mkdirat(folder: c_int, path: *const c_char, mode: c_uint) -> c_int;
    fn unlinkat(folder: c_int, path: *const c_char, flags: c_int) -> c_int;
    safe fn raise(signal: c_int) -> c_int;
}

fn step() {
    static STEPS: AtomicUsize = AtomicUsize::new(0);
    if std::env::var("KILL_AT") == Ok(STEPS.fetch_add(1, Ordering::SeqCst).to_string()) {
        raise(SIGKILL);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rename(from: *const c_char, to: *const c_char) -> c_int {
    step();
    unsafe { renameat(WORKING_FOLDER, from, WORKING_FOLDER, to) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mkdir(path: *const c_char, mode: c_uint) -> c_int {
    step();
    unsafe { mkdirat(WORKING_FOLDER, path, mode) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rmdir(path: *const c_char) -> c_int {
    step();
    unsafe { unlinkat(WORKING_FOLDER, path, REMOVE_FOLDER) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn unlink(path: *const c_char) -> c_int {
    step();
    unsafe { unlinkat(WORKING_FOLDER, path, 0) }
}
