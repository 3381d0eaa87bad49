//! How much memory a script's values take.
//!
//! Rhai's own size limits are off, because with them it counts a whole array again at each `push`.

use rhai::{
    Array, Blob, Dynamic, Engine, EvalAltResult, FnPtr, FuncRegistration, ImmutableString, Map, NativeCallContext,
};
use rustc_hash::FxHashSet;

/// For all of a level's scripts together.
pub const MAX_BYTES: usize = 256 << 20;
/// Splitting a string makes it many times larger in one call.
const MAX_STRING_BYTES: usize = 16 << 20;
/// Rhai copies and frees values by recursion.
const MAX_NESTING: usize = 256;

/// A map's tree has room for eleven entries even while it holds one.
const MAP_NODE_BYTES: usize = 11 * MAP_ENTRY_BYTES;
const MAP_ENTRY_BYTES: usize = 48;
/// What an array, a string or a vector takes beyond its contents.
const HEADER_BYTES: usize = 32;

pub fn too_large() -> String {
    format!("its data is too large: the scripts of a level may hold {} MiB in all", MAX_BYTES >> 20)
}

fn check_string(bytes: usize) -> Result<(), String> {
    if bytes > MAX_STRING_BYTES {
        return Err(format!("a string is too large: the limit is {} MiB", MAX_STRING_BYTES >> 20));
    }
    Ok(())
}

fn check_total(bytes: usize) -> Result<(), String> {
    if bytes > MAX_BYTES { Err(too_large()) } else { Ok(()) }
}

/// About how many bytes `values` take, or the limit that they pass.
pub fn size_of_all<'a>(values: impl IntoIterator<Item = &'a Dynamic>) -> Result<usize, String> {
    let mut tally = Tally::default();
    for value in values {
        tally.add(value, 0)?;
    }
    Ok(tally.bytes)
}

#[derive(Default)]
struct Tally {
    bytes: usize,
    /// The addresses of variables that closures have captured. Those can form cycles.
    captured: FxHashSet<usize>,
}

impl Tally {
    fn add(&mut self, value: &Dynamic, depth: usize) -> Result<(), String> {
        if depth > MAX_NESTING {
            return Err(format!("its data is nested deeper than the limit of {MAX_NESTING}"));
        }
        self.bytes += size_of::<Dynamic>();
        if value.is_shared() {
            // One that is being changed cannot be read. It is counted the next time.
            if let Some(inner) = value.read_lock::<Dynamic>()
                && self.captured.insert(std::ptr::from_ref(&*inner).addr())
            {
                self.add(&inner, depth + 1)?;
            }
        } else if !value.is_int() && !value.is_float() && !value.is_bool() && !value.is_unit() {
            self.bytes += HEADER_BYTES;
            self.add_contents(value, depth + 1)?;
        }
        check_total(self.bytes)
    }

    fn add_contents(&mut self, value: &Dynamic, depth: usize) -> Result<(), String> {
        if let Some(array) = value.read_lock::<Array>() {
            for item in array.iter() {
                self.add(item, depth)?;
            }
        } else if let Some(map) = value.read_lock::<Map>() {
            self.bytes += MAP_NODE_BYTES.max(map.len() * MAP_ENTRY_BYTES);
            for (key, item) in map.iter() {
                self.bytes += key.len();
                self.add(item, depth)?;
            }
        } else if let Some(text) = value.read_lock::<ImmutableString>() {
            check_string(text.len())?;
            self.bytes += text.len();
        } else if let Some(blob) = value.read_lock::<Blob>() {
            self.bytes += blob.len();
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            for item in function.iter_curry() {
                self.add(item, depth)?;
            }
        }
        Ok(())
    }
}

type Outcome<T> = Result<T, Box<EvalAltResult>>;

/// Replaces those of Rhai's functions that can fill the memory in one call, before the next probe is reached.
pub fn register(engine: &mut Engine) {
    let changing = |name: &str| FuncRegistration::new(name).with_purity(false);
    changing("pad").register_into_engine(engine, pad_array);
    changing("pad").register_into_engine(engine, pad_blob);
    changing("pad").register_into_engine(engine, pad_string);
    changing("pad").register_into_engine(engine, |text: &mut ImmutableString, length: i64, padding: char| {
        pad_string(text, length, &padding.to_string())
    });
    changing("replace").register_into_engine(engine, replace);
    changing("replace").register_into_engine(engine, |text: &mut ImmutableString, old: char, new: &str| {
        replace(text, &old.to_string(), new)
    });
    engine.register_fn("blob", new_blob);
    engine.register_fn("blob", |length: i64| new_blob(length, 0));
    engine.register_fn("map", map_array);
}

/// How many items it takes to get from `present` to `wanted`.
fn lacking(present: usize, wanted: i64) -> usize {
    usize::try_from(wanted).unwrap_or(0).saturating_sub(present)
}

fn pad_array(array: &mut Array, length: i64, item: Dynamic) -> Outcome<()> {
    let added = lacking(array.len(), length);
    check_total(added.saturating_mul(size_of_all([&item])?))?;
    array.resize(array.len() + added, item);
    Ok(())
}

fn pad_blob(blob: &mut Blob, length: i64, byte: i64) -> Outcome<()> {
    let added = lacking(blob.len(), length);
    check_total(added)?;
    blob.resize(blob.len() + added, byte as u8);
    Ok(())
}

fn new_blob(length: i64, byte: i64) -> Outcome<Blob> {
    let mut blob = Blob::new();
    pad_blob(&mut blob, length, byte)?;
    Ok(blob)
}

fn pad_string(text: &mut ImmutableString, length: i64, padding: &str) -> Outcome<()> {
    let added = lacking(text.chars().count(), length);
    check_string(added)?;
    text.make_mut().extend(padding.chars().cycle().take(added));
    Ok(())
}

fn replace(text: &mut ImmutableString, old: &str, new: &str) -> Outcome<()> {
    if !text.is_empty() {
        check_string(text.matches(old).count().saturating_mul(new.len()))?;
        *text = text.replace(old, new).into();
    }
    Ok(())
}

/// The results are in no variable until the last one is made, so they are counted here.
fn map_array(context: NativeCallContext, array: &mut Array, function: FnPtr) -> Outcome<Array> {
    let mut results = Array::with_capacity(array.len());
    let mut tally = Tally::default();
    for (index, item) in (0_i64..).zip(array) {
        let result = function.call_raw_with_extra_args("map", &context, Some(item), [], [index.into()], Some(0))?;
        tally.add(&result, 0)?;
        results.push(result);
    }
    Ok(results)
}
