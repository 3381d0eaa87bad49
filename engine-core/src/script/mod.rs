//! Runs the `.rhai` files of a level's `Script` components.
//!
//! A script reaches the game and its input, and nothing else: no files, network or processes.

mod bindings;
mod values;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rhai::debugger::{DebuggerCommand, DebuggerEvent};
use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, Scope};

use crate::assets::{Asset, AssetId, Load, Sources};
use crate::input::Input;
use crate::runtime::{Entity, Game};
use crate::{Diagnostic, text};

/// In one call of `start` or `update`.
const MOST_STEPS: u64 = 1_000_000;

struct Source(PathBuf, String);

impl Load for Source {
    fn load(path: &Path, _: &Sources) -> Result<Self, Diagnostic> {
        let bytes = if path.metadata().is_ok_and(|it| it.len() == 0) { Vec::new() } else { text::read_file(path)? };
        Ok(Self(path.to_owned(), text::decode(&bytes, path)?.into_owned()))
    }
}

fn sandbox() -> Engine {
    let mut engine = Engine::new();
    engine
        .set_module_resolver(rhai::module_resolvers::DummyModuleResolver)
        .disable_symbol("eval")
        .disable_symbol("import");
    // So that a misspelt variable is found by compiling, and so by `quintet check`.
    engine.set_strict_variables(true);
    engine.on_print(|text| _ = writeln!(std::io::stdout(), "{text}"));
    engine.set_max_operations(MOST_STEPS).set_max_call_levels(24).set_max_expr_depths(64, 64);
    engine.set_max_string_size(1 << 20).set_max_array_size(1 << 20).set_max_map_size(1 << 16);
    let refuse =
        || Err::<(), Box<EvalAltResult>>("a script cannot sleep; count the seconds that `update` is given".into());
    engine.register_fn("sleep", move |_: i64| refuse()).register_fn("sleep", move |_: f64| refuse());
    engine
}

/// Gives the line that is running, which Rhai leaves out of the errors of its limits.
#[expect(deprecated, reason = "Rhai marks its debugger as open to change")]
fn follow_lines(engine: &mut Engine) -> Rc<Cell<Option<usize>>> {
    let line = Rc::new(Cell::new(None));
    let noted = line.clone();
    engine.register_debugger(
        |_, debugger| debugger,
        move |_, event, _, _, position| {
            if matches!(event, DebuggerEvent::Start | DebuggerEvent::Step) && !position.is_none() {
                noted.set(position.line());
            }
            Ok(DebuggerCommand::StepInto)
        },
    );
    line
}

fn compile(engine: &Engine, Source(path, text): &Source) -> Result<AST, Diagnostic> {
    let ast = engine
        .compile(text)
        .map_err(|error| Diagnostic { line: error.1.line(), ..Diagnostic::error(path, error.0) })?;
    let misfit = ast.iter_functions().find_map(|function| match (function.name, function.params.len()) {
        ("start", 1..) => Some(("start", "it should be `fn start()`")),
        ("update", 0 | 2..) => Some(("update", "it should be `fn update(seconds)`")),
        _ => None,
    });
    let line = |name: &str| text.lines().position(|line| line.contains(&format!("fn {name}"))).map(|at| at + 1);
    misfit.map_or(Ok(ast), |(name, cause)| Err(Diagnostic { line: line(name), ..Diagnostic::error(path, cause) }))
}

/// Compiles a script, and runs none of it.
pub fn check(path: &Path) -> Result<(), Diagnostic> {
    compile(&sandbox(), &Source::load(path, &Sources::default())?).map(drop)
}

/// What the functions that scripts call work on. The game is lent to it for the length of an update.
struct Context {
    game: Game,
    input: Input,
    next_level: Option<String>,
}

struct Program {
    asset: Asset<Source>,
    seen: Option<Result<Arc<Source>, Diagnostic>>,
    /// The last version that compiled.
    ast: Option<Rc<(AST, PathBuf)>>,
    /// Why the version that was last seen did not.
    fault: Option<Diagnostic>,
}

struct Running {
    ast: Rc<(AST, PathBuf)>,
    this: Dynamic,
    failure: Option<Diagnostic>,
}

/// The scripts of a game's level, and what each remembers between steps.
pub struct Scripts {
    engine: Engine,
    context: Rc<RefCell<Context>>,
    line: Rc<Cell<Option<usize>>>,
    programs: BTreeMap<AssetId, Program>,
    running: BTreeMap<Entity, Running>,
}

impl Default for Scripts {
    fn default() -> Self {
        let context = Rc::new(RefCell::new(Context {
            game: Game::over(Arc::default()),
            input: Input::default(),
            next_level: None,
        }));
        let mut engine = sandbox();
        bindings::register(&mut engine, &context);
        Self { line: follow_lines(&mut engine), engine, context, programs: BTreeMap::new(), running: BTreeMap::new() }
    }
}

impl Scripts {
    /// Calls `start` in each script that is new or was saved, and then `update` in all. Returns the new errors. A script
    /// that fails is stopped, for that entity alone, until its file is saved.
    pub fn update(&mut self, game: &mut Game, input: &Input, seconds: f32) -> Vec<Diagnostic> {
        let (scripted, mut errors): (BTreeMap<_, _>, _) = (game.scripted().collect(), Vec::new());
        self.running.retain(|entity, _| scripted.contains_key(entity));
        self.programs.retain(|id, _| scripted.values().any(|used| used == id));
        for id in scripted.values() {
            let program = self.programs.entry(*id).or_insert_with(|| Program {
                asset: game.load(*id),
                seen: None,
                ast: None,
                fault: None,
            });
            let missing = |problem| {
                if game.catalog().entry(*id).is_some() {
                    problem
                } else {
                    game.document().missing(&(*id).into(), game.catalog())
                }
            };
            let now = program.asset.problem().map(|it| Err(missing(it))).or_else(|| program.asset.get().map(Ok));
            let version = |it: &Option<Result<Arc<Source>, Diagnostic>>| {
                it.as_ref().map(|it| it.as_ref().map(Arc::as_ptr).map_err(Clone::clone))
            };
            if version(&now) != version(&program.seen) {
                let compiled =
                    now.clone().map(|source| source.and_then(|it| Ok((compile(&self.engine, &it)?, it.0.clone()))));
                program.fault = compiled.and_then(|it| it.map(|ast| program.ast = Some(Rc::new(ast))).err());
                errors.extend(program.fault.clone());
                program.seen = now;
            }
        }
        self.context.borrow_mut().input.clone_from(input);
        std::mem::swap(game, &mut self.context.borrow_mut().game);
        for (entity, id) in scripted {
            errors.extend(self.run(entity, id, seconds).err());
        }
        std::mem::swap(game, &mut self.context.borrow_mut().game);
        errors.extend(self.context.borrow_mut().next_level.take().and_then(|path| game.load_level(path).err()));
        errors
    }

    /// The errors that are in force: of files that do not compile, and of scripts that have stopped.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.programs.values().flat_map(|it| &it.fault).chain(self.running.values().flat_map(|it| &it.failure))
    }

    fn run(&mut self, entity: Entity, script: AssetId, seconds: f32) -> Result<(), Diagnostic> {
        let Some(ast) = self.programs[&script].ast.as_ref().filter(|_| self.context.borrow().game.is_alive(entity))
        else {
            return Ok(());
        };
        let is_new = self.running.get(&entity).is_none_or(|it| !Rc::ptr_eq(&it.ast, ast));
        let this = || rhai::Map::from([("entity".into(), Dynamic::from(entity))]).into();
        let running =
            self.running.entry(entity).or_insert_with(|| Running { ast: ast.clone(), this: this(), failure: None });
        (running.ast, running.failure) = (ast.clone(), running.failure.take().filter(|_| !is_new));
        for (name, arguments, is_due) in
            [("start", vec![], is_new), ("update", vec![Dynamic::from(f64::from(seconds))], true)]
        {
            if is_due && running.failure.is_none() && ast.0.iter_functions().any(|it| it.name == name) {
                let options = CallFnOptions::new().bind_this_ptr(&mut running.this).rewind_scope(false);
                let result =
                    self.engine.call_fn_with_options::<Dynamic>(options, &mut Scope::new(), &ast.0, name, arguments);
                running.failure =
                    result.err().map(|error| described(*error, &ast.1, self.line.get()).about(entity.id()));
                running.failure.clone().map_or(Ok(()), Err)?;
            }
        }
        Ok(())
    }
}

/// Tells the innermost cause, at the innermost line that is known.
fn described(mut error: EvalAltResult, path: &Path, last_line: Option<usize>) -> Diagnostic {
    let mut line = error.take_position().line().or(last_line);
    while let EvalAltResult::ErrorInFunctionCall(_, _, inner, _) = error {
        error = *inner;
        line = error.take_position().line().or(line);
    }
    let cause = match error {
        EvalAltResult::ErrorTooManyOperations(_) => {
            format!("it took more than {MOST_STEPS} steps in one call; is there an endless loop?")
        }
        EvalAltResult::ErrorStackOverflow(_) => "its calls nest too deeply; is there an endless recursion?".into(),
        EvalAltResult::ErrorRuntime(value, _) => value.to_string(),
        other => other.to_string(),
    };
    Diagnostic { line, ..Diagnostic::error(path, cause) }
}
