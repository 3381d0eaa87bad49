//! Stops a script that runs away with the time or the memory, and knows the line that it had reached.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rhai::{Dynamic, Engine, EvalAltResult, EvalContext, ImmutableString, Position};

use super::{memory, probes};

/// In one call. A step is a statement.
const MAX_STEPS: u64 = 1_000_000;
/// Rhai's own count, of every part of an expression. It ends a loop that has no probe.
const MAX_OPERATIONS: u64 = 100 * MAX_STEPS;
const MAX_CALL_DEPTH: usize = 24;
/// For all the entities that run one file, in one step of the game.
const MAX_TIME: Duration = Duration::from_secs(5);
const MAX_SPAWNED: usize = 100_000;

/// One statement counts for no more than this, so that loading a prefab or suspending the machine stops no script.
const LONGEST_STATEMENT: Duration = Duration::from_secs(1);
/// A script runs for at least this long between two counts of its memory.
const SHORTEST_INTERVAL: Duration = Duration::from_micros(200);
/// It also runs for this many times as long as the counting takes.
const RUNNING_PER_COUNTING: u32 = 4;

/// What a file's top level has declared, which its functions reach as `global::NAME`.
pub type Constants = Rc<RefCell<BTreeMap<ImmutableString, Dynamic>>>;

/// What one file has used in this step of the game.
#[derive(Default)]
pub struct Budget {
    time: Duration,
    spawned: usize,
}

/// What one entity's script holds. Filling memory takes time, so counting by the clock keeps up with any growth, and
/// takes a fixed share of the time.
#[derive(Default)]
pub struct Usage {
    /// How long it has run, in all its calls.
    clock: Duration,
    /// The last line that it reached.
    line: Option<usize>,
    /// One for each function that is running, the outermost first. A probe sees only the variables of its own.
    frames: Vec<Frame>,
}

#[derive(Clone, Copy, Default)]
struct Frame {
    variable_bytes: usize,
    this_bytes: usize,
    counted_at: Duration,
    counting_took: Duration,
}

impl Usage {
    /// As last counted.
    pub fn bytes(&self) -> usize {
        // A function that is called as a method shares its `this` with its caller.
        let this = self.frames.iter().map(|frame| frame.this_bytes).max().unwrap_or(0);
        this + self.frames.iter().map(|frame| frame.variable_bytes).sum::<usize>()
    }

    /// Counts the values of the function `level` calls deep again, if that is due. The other scripts hold `others` bytes.
    fn count(&mut self, context: &EvalContext, level: usize, others: usize) -> Result<(), String> {
        self.frames.resize(level + 1, Frame { counted_at: self.clock, ..Frame::default() });
        let counting: Duration = self.frames.iter().map(|frame| frame.counting_took).sum();
        if self.clock - self.frames[level].counted_at < SHORTEST_INTERVAL + counting * RUNNING_PER_COUNTING {
            return Ok(());
        }
        let before = self.bytes();
        let start = Instant::now();
        self.frames[level] = Frame {
            variable_bytes: memory::size_of_all(context.scope().iter_raw().map(|(_, _, value)| value))?,
            this_bytes: memory::size_of_all(context.this_ptr())?,
            counted_at: self.clock,
            counting_took: start.elapsed().min(LONGEST_STATEMENT),
        };
        // Only a script that grows is to blame.
        if self.bytes() > before && self.bytes() + others > memory::MAX_BYTES {
            return Err(memory::too_large());
        }
        Ok(())
    }
}

/// The call that is running.
#[derive(Default)]
struct Call {
    budget: Budget,
    usage: Usage,
    constants: Constants,
    steps: u64,
    last_probe: Option<Instant>,
    /// How deep Rhai counts the outermost function, or the top level.
    first_level: Option<usize>,
    /// What the other scripts hold.
    other_bytes: usize,
    is_out_of_memory: bool,
}

impl Call {
    fn add_time(&mut self) {
        let now = Instant::now();
        if let Some(last) = self.last_probe.replace(now) {
            let took = (now - last).min(LONGEST_STATEMENT);
            self.budget.time += took;
            self.usage.clock += took;
        }
    }

    /// Runs before the statement at `line`. A limit that has been passed is the fault of the statement before.
    fn probe(&mut self, line: usize, context: &mut EvalContext) -> Result<(), String> {
        context.global_runtime_state_mut().constants.get_or_insert_with(|| self.constants.clone());
        self.usage.line.get_or_insert(line);
        self.steps += 1;
        self.add_time();
        if self.steps > MAX_STEPS {
            return Err(too_many_steps());
        }
        if self.budget.time > MAX_TIME {
            let seconds = MAX_TIME.as_secs();
            return Err(format!("its steps took more than {seconds} seconds in one frame; is there an endless loop?"));
        }
        let level = context.call_level().saturating_sub(*self.first_level.get_or_insert(context.call_level()));
        if let Err(cause) = self.usage.count(context, level, self.other_bytes) {
            self.is_out_of_memory = true;
            return Err(cause);
        }
        self.usage.line = Some(line);
        Ok(())
    }
}

fn too_many_steps() -> String {
    format!("it took more than {MAX_STEPS} steps in one call; is there an endless loop?")
}

/// Why a call ended early.
pub struct Failure {
    pub line: Option<usize>,
    pub cause: String,
    /// What the script holds should be dropped.
    pub is_out_of_memory: bool,
}

/// Watches over the calls of one engine.
#[derive(Clone, Default)]
pub struct Guard(Rc<RefCell<Call>>);

impl Guard {
    #[expect(deprecated, reason = "Rhai marks this hook as open to change")]
    pub fn install(engine: &mut Engine) -> Self {
        let guard = Self::default();
        let call = guard.0.clone();
        engine.set_max_operations(MAX_OPERATIONS).set_max_call_levels(MAX_CALL_DEPTH);
        engine.on_def_var(move |is_running, variable, mut context| {
            if is_running && let Some(line) = probes::line_of(variable.name()) {
                // `try` cannot catch this kind of error.
                let stop = |cause: String| EvalAltResult::ErrorTerminated(cause.into(), Position::NONE);
                call.borrow_mut().probe(line, &mut context).map_err(stop)?;
            }
            Ok(true)
        });
        memory::register(engine);
        guard
    }

    /// Takes in how much all scripts hold. [`Self::watch`] keeps that up to date.
    pub fn set_bytes_held(&self, bytes: usize) {
        self.0.borrow_mut().other_bytes = bytes;
    }

    /// Runs `script`, and adds what it uses to `budget` and `usage`.
    pub fn watch(
        &self,
        budget: &mut Budget,
        usage: &mut Usage,
        constants: &Constants,
        script: impl FnOnce() -> Result<(), Box<EvalAltResult>>,
    ) -> Result<(), Failure> {
        let other_bytes = self.0.borrow().other_bytes.saturating_sub(usage.bytes());
        self.0.replace(Call {
            budget: std::mem::take(budget),
            usage: std::mem::take(usage),
            constants: constants.clone(),
            other_bytes,
            ..Call::default()
        });
        let result = script();
        let call = &mut *self.0.borrow_mut();
        call.add_time();
        let result = result.map_err(|error| described(*error, call));
        *budget = std::mem::take(&mut call.budget);
        *usage = std::mem::take(&mut call.usage);
        // The variables have gone. `this` stays, unless it is too large.
        usage.frames.truncate(usize::from(!call.is_out_of_memory));
        if let Some(frame) = usage.frames.first_mut() {
            frame.variable_bytes = 0;
        }
        call.other_bytes += usage.bytes();
        result
    }

    /// Refuses once the running file has spawned its share for this step of the game.
    pub fn allow_spawning(&self) -> Result<(), String> {
        if self.0.borrow().budget.spawned >= MAX_SPAWNED {
            return Err(format!("it spawned more than {MAX_SPAWNED} entities in one frame; is there an endless loop?"));
        }
        Ok(())
    }

    pub fn add_spawned(&self, entities: usize) {
        self.0.borrow_mut().budget.spawned += entities;
    }
}

/// Tells the innermost cause, at the innermost line that is known.
fn described(mut error: EvalAltResult, call: &Call) -> Failure {
    // For the errors of limits, Rhai gives the place of the outermost call.
    let position = error.take_position();
    let mut line = if error.is_system_exception() { call.usage.line } else { position.line().or(call.usage.line) };
    while let EvalAltResult::ErrorInFunctionCall(_, _, inner, _) = error {
        error = *inner;
        line = error.take_position().line().or(line);
    }
    let cause = match error {
        EvalAltResult::ErrorTooManyOperations(_) => too_many_steps(),
        EvalAltResult::ErrorStackOverflow(_) => "its calls nest too deeply; is there an endless recursion?".into(),
        EvalAltResult::ErrorRuntime(value, _) | EvalAltResult::ErrorTerminated(value, _) => value.to_string(),
        other => other.to_string(),
    };
    Failure { line, cause, is_out_of_memory: call.is_out_of_memory }
}
