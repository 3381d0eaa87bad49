//! The shapes that a call can have. Every exported function that can fail is one of these.

use std::any::{Any, type_name};
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::failure::{Failure, Outcome};
use super::pointers::{Buffer, Out};
use crate::status::quintet_status;
use crate::status::quintet_status::*;

/// The exported function that a closure was written in.
#[cold]
fn function_of(closure: &'static str) -> &'static str {
    closure.split("::").find(|name| name.starts_with("quintet_")).unwrap_or("quintet")
}

#[cold]
fn bug(panic: &(dyn Any + Send)) -> Failure {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let cause = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause was given");
    Failure::new(QUINTET_INTERNAL_ERROR, format!("a bug in the library: {cause}"))
}

/// Stops a panic, and keeps the message of a failure. `Body` is the exported function's own closure.
#[inline]
fn guarded<Body>(run: impl FnOnce() -> Outcome<()>) -> quintet_status {
    let failure = match catch_unwind(AssertUnwindSafe(run)) {
        Ok(Ok(())) => return QUINTET_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => bug(&*panic),
    };
    failure.report(function_of(type_name::<Body>()))
}

fn short(count: usize, capacity: usize) -> Failure {
    Failure::new(QUINTET_SHORT_BUFFER, format!("the buffer has room for {capacity}, and needs room for {count}"))
}

/// A call that gives nothing back.
#[inline]
pub fn act<Body: FnOnce() -> Outcome<()>>(body: Body) -> quintet_status {
    guarded::<Body>(body)
}

/// A call that gives one value.
#[inline]
pub fn answer<T, Body: FnOnce() -> Outcome<T>>(out: Out<T>, body: Body) -> quintet_status {
    let status = guarded::<Body>(|| {
        out.require("out")?;
        out.write(body()?);
        Ok(())
    });
    if status != QUINTET_OK {
        out.write_zeros();
    }
    status
}

/// A call that fills the caller's array.
#[inline]
pub fn list<T, Body>(out: Out<T>, capacity: usize, count: Out<usize>, body: Body) -> quintet_status
where
    Body: FnOnce(&mut Buffer<T>) -> Outcome<()>,
{
    count.write(0);
    guarded::<Body>(|| {
        count.require("count")?;
        let mut buffer = out.into_buffer(capacity)?;
        body(&mut buffer)?;
        count.write(buffer.count());
        if buffer.is_short() { Err(short(buffer.count(), capacity)) } else { Ok(()) }
    })
}

/// A call that fills the caller's buffer with text.
pub fn text<Body>(out: Out<c_char>, capacity: usize, length: Out<usize>, body: Body) -> quintet_status
where
    Body: FnOnce(&mut dyn FnMut(&str)) -> Outcome<()>,
{
    length.write(0);
    guarded::<Body>(|| {
        let mut buffer = out.into_buffer(capacity)?;
        let mut whole = 0;
        let outcome = body(&mut |text| {
            whole = text.len();
            let fitting = &text[..text.floor_char_boundary(capacity.saturating_sub(1))];
            buffer.extend(fitting.bytes().map(|byte| byte as c_char));
        });
        buffer.push(0);
        outcome?;
        length.write(whole);
        let is_cut = capacity > 0 && whole >= capacity;
        if is_cut || buffer.is_short() { Err(short(whole + 1, capacity)) } else { Ok(()) }
    })
}
