//! The preview's animator, and its past. Nothing here touches the document.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use engine_core::animation::{Activity, Animator, Graph, RootMotion, Snapshot, Trace, Verdict};
use engine_core::assets::AssetRef;
use engine_core::document::RecordId;
use rustc_hash::FxHashMap;
use shell::Workspace;

use crate::rig::Rig;

pub const TICK: f32 = 1.0 / 60.0;
const MAX_LIVE_TICKS: usize = 20 * 60;
const MAX_TRACED_TICKS: usize = 10 * 60 * 60;

/// One tick of the past.
pub struct Tick {
    graph: Arc<Graph>,
    /// The animator's state before the tick, with the tick's inputs set.
    before: Snapshot,
    seconds: f32,
    pub time: f64,
    pub travel: RootMotion,
    /// The state of each layer afterwards.
    pub states: Vec<String>,
    pub events: Vec<String>,
    pub has_transition: bool,
}

pub struct Player {
    pub is_playing: bool,
    pub speed: f32,
    pub past: VecDeque<Tick>,
    /// A clip shown on its own, at a time.
    pub solo: Option<(AssetRef, f32)>,
    /// Goes up when the pose may have changed.
    pub revision: u64,
    pub activity: FxHashMap<RecordId, Activity>,
    /// Filled by the file dialog.
    pub trace_to_open: Rc<RefCell<Option<PathBuf>>>,
    live: Animator,
    /// The tick of the past that is being looked at, and the animator after it.
    rewound: Option<(usize, Animator)>,
    /// Seconds that have passed and are not yet ticked.
    owed: f32,
    /// The egui pass that last advanced the preview, so that it advances once in each.
    last_pass: u64,
}

impl Player {
    pub fn new(is_playing: bool) -> Self {
        Self {
            is_playing,
            speed: 1.0,
            past: VecDeque::new(),
            solo: None,
            revision: 0,
            activity: FxHashMap::default(),
            trace_to_open: Rc::default(),
            live: Animator::new(Arc::default()),
            rewound: None,
            owed: 0.0,
            last_pass: 0,
        }
    }

    pub fn shown(&self) -> &Animator {
        self.rewound.as_ref().map_or(&self.live, |(_, animator)| animator)
    }

    pub fn cursor(&self) -> Option<usize> {
        self.rewound.as_ref().map(|(tick, _)| *tick).or(self.past.len().checked_sub(1))
    }

    pub fn is_rewound(&self) -> bool {
        self.rewound.is_some()
    }

    pub fn travel(&self) -> RootMotion {
        self.cursor().map(|tick| self.past[tick].travel).unwrap_or_default()
    }

    pub fn sync(&mut self, workspace: &mut Workspace, rig: &Rig) {
        if !Arc::ptr_eq(self.live.graph(), &rig.graph) {
            self.live.switch_graph(rig.graph.clone());
            self.refresh();
        }
        if let Some(file) = self.trace_to_open.take() {
            self.open_trace(workspace, &file);
        }
        let pass = workspace.window.ctx.cumulative_pass_nr();
        let is_new_pass = self.last_pass != pass;
        self.last_pass = pass;
        if is_new_pass && self.is_playing && !rig.graph.model.nodes.is_empty() {
            let seconds = workspace.window.ctx.input(|input| input.stable_dt.min(0.25)) * self.speed;
            match &mut self.solo {
                Some((_, time)) => {
                    *time += seconds;
                    self.revision += 1;
                }
                None => self.play(seconds),
            }
            workspace.window.ctx.request_repaint();
        }
    }

    /// Slow motion takes shorter ticks, so that it stays smooth.
    fn play(&mut self, seconds: f32) {
        let tick = TICK * self.speed.min(1.0);
        self.owed += seconds;
        while self.owed >= tick {
            self.owed -= tick;
            self.step(tick);
        }
    }

    fn refresh(&mut self) {
        self.activity = self.shown().activity().into_iter().collect();
        self.revision += 1;
    }

    /// Advances one tick: through the recorded past if rewound, and otherwise live.
    pub fn step(&mut self, seconds: f32) {
        self.solo = None;
        match self.rewound.as_ref().map(|(tick, _)| tick + 1) {
            Some(next) if next < self.past.len() => self.rewind_to(next),
            _ => {
                self.rewound = None;
                let tick = record(&mut self.live, seconds, self.past.back());
                self.past.push_back(tick);
                self.past.drain(..self.past.len().saturating_sub(MAX_LIVE_TICKS));
                self.refresh();
            }
        }
    }

    fn before(&self, tick: usize) -> Option<(Animator, f32)> {
        let tick = self.past.get(tick)?;
        Some((Animator::restored(tick.graph.clone(), &tick.before)?, tick.seconds))
    }

    pub fn rewind_to(&mut self, tick: usize) {
        if let Some((mut animator, seconds)) = self.before(tick) {
            animator.tick(seconds);
            self.rewound = Some((tick, animator));
            self.solo = None;
            self.refresh();
        }
    }

    pub fn go_live(&mut self) {
        self.rewound = None;
        self.solo = None;
        self.refresh();
    }

    /// What each transition did in the tick that is shown.
    pub fn verdicts(&self) -> Vec<Verdict> {
        // While paused that is the last one, which may have used up a trigger. An edit since then makes it stale.
        let is_shown = |tick: &usize| {
            self.is_rewound() || (!self.is_playing && Arc::ptr_eq(&self.past[*tick].graph, self.live.graph()))
        };
        let past = self.cursor().filter(is_shown).and_then(|tick| self.before(tick));
        past.map_or_else(|| self.live.explain(TICK), |(animator, seconds)| animator.explain(seconds))
    }

    /// The parameters as the shown tick saw them, so that a trigger shows although it was used up.
    pub fn values(&self) -> Vec<(RecordId, f32)> {
        let past = self.rewound.as_ref().and_then(|(tick, _)| self.before(*tick));
        let animator = past.as_ref().map_or(&self.live, |(animator, _)| animator);
        animator.graph().parameters().map(|(id, ..)| id).zip(animator.values().iter().copied()).collect()
    }

    /// Sets a parameter. If rewound, this drops the later ticks and goes on from the one shown.
    pub fn set(&mut self, parameter: RecordId, value: f32) {
        if let Some((tick, mut animator)) = self.rewound.take() {
            self.past.truncate(tick + 1);
            animator.switch_graph(self.live.graph().clone());
            self.live = animator;
        }
        let number = self.live.graph().parameters().position(|(id, ..)| id == parameter);
        if let Some(number) = number {
            self.live.set_by_number(number, value);
        }
        self.solo = None;
        if !self.is_playing {
            self.step(TICK);
        }
    }

    pub fn restart(&mut self) {
        let values = self.values();
        self.live = Animator::new(self.live.graph().clone());
        if self.rewound.is_none() {
            for (number, (_, value)) in values.iter().enumerate() {
                self.live.set_by_number(number, *value);
            }
        }
        self.past.clear();
        self.go_live();
    }

    fn open_trace(&mut self, workspace: &mut Workspace, file: &std::path::Path) {
        let trace = match Trace::read(file) {
            Ok(trace) => trace,
            Err(problem) => return workspace.report(&problem),
        };
        let mut past = VecDeque::new();
        let mut last = None;
        let is_same = trace.replay(self.live.graph(), |animator, seconds| {
            past.push_back(record(last.insert(animator.clone()), seconds, past.back()));
            past.drain(..past.len().saturating_sub(MAX_TRACED_TICKS));
        });
        if !is_same {
            workspace.window.warn("The trace is of another version of the graph, so its inputs are played on this one");
        }
        self.past = past;
        if let Some(last) = last {
            self.live = last;
        }
        self.is_playing = false;
        self.rewound = None;
        self.rewind_to(0);
        workspace.window.show_panel("panel.rewind");
    }
}

/// Ticks `animator`, and returns what happened for the past.
fn record(animator: &mut Animator, seconds: f32, last: Option<&Tick>) -> Tick {
    let before = animator.snapshot().clone();
    animator.tick(seconds);
    Tick {
        graph: animator.graph().clone(),
        before,
        seconds,
        time: animator.time(),
        travel: last.map(|tick| tick.travel).unwrap_or_default().then(animator.root_motion()),
        states: animator.states().map(str::to_owned).collect(),
        events: animator.events().map(|event| event.name.to_owned()).collect(),
        has_transition: animator.transitions().next().is_some(),
    }
}
