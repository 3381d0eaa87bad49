//! A library to preload, which makes the disk behave like a network share. `QUINTET_TEST_DISK` says how.

#![cfg(target_os = "linux")]
#![allow(unsafe_code, reason = "it stands in for functions of the C library")]

use std::ffi::{c_char, c_int, c_uint, c_void};

const EPERM: c_int = 1;
const EIO: c_int = 5;
const EBADF: c_int = 9;
const EINVAL: c_int = 22;
const ENOLCK: c_int = 37;
const EOPNOTSUPP: c_int = 95;
const LOCK_EX: c_int = 2;
const F_GETFL: c_int = 3;
const O_ACCMODE: c_int = 3;
const RTLD_NEXT: *mut c_void = -1_isize as *mut c_void;

unsafe extern "C" {
    fn __errno_location() -> *mut c_int;
    fn fcntl(file: c_int, command: c_int, ...) -> c_int;
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<extern "C" fn(c_int, c_int) -> c_int>;
}

fn disk() -> String {
    std::env::var("QUINTET_TEST_DISK").unwrap_or_default()
}

fn fail(error: c_int) -> c_int {
    unsafe { *__errno_location() = error };
    -1
}

#[unsafe(no_mangle)]
extern "C" fn fchmod(_file: c_int, _mode: c_uint) -> c_int {
    fail(EPERM)
}

#[unsafe(no_mangle)]
extern "C" fn linkat(_: c_int, _: *const c_char, _: c_int, _: *const c_char, _: c_int) -> c_int {
    fail(EPERM)
}

#[unsafe(no_mangle)]
extern "C" fn fsync(_file: c_int) -> c_int {
    match disk().as_str() {
        "failing" => fail(EIO),
        "nfs" => fail(EINVAL),
        _ => fail(EOPNOTSUPP),
    }
}

#[unsafe(no_mangle)]
extern "C" fn fdatasync(file: c_int) -> c_int {
    fsync(file)
}

/// NFS gives an exclusive lock only on a file that is open for writing. Other shares give none.
#[unsafe(no_mangle)]
extern "C" fn flock(file: c_int, operation: c_int) -> c_int {
    if disk() != "nfs" {
        return fail(ENOLCK);
    }
    let is_read_only = unsafe { fcntl(file, F_GETFL) } & O_ACCMODE == 0;
    if is_read_only && operation & LOCK_EX != 0 {
        return fail(EBADF);
    }
    unsafe { dlsym(RTLD_NEXT, c"flock".as_ptr()) }.map_or(-1, |real| real(file, operation))
}
