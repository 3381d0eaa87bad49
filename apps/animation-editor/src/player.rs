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
    /// With that tick's inputs set.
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
    owed: f32,
    last_pass: u64,
}

impl Player {
    pub fn new(is_playing: bool) -> Self {
        let (past, solo, revision, activity, trace_to_open, rewound, owed, last_pass) = Default::default();
        Self {
            is_playing,
            speed: 1.0,
            past,
            solo,
            revision,
            activity,
            trace_to_open,
            live: Animator::new(Arc::default()),
            rewound,
            owed,
            last_pass,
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
        if std::mem::replace(&mut self.last_pass, pass) != pass && self.is_playing && !rig.graph.model.nodes.is_empty()
        {
            let seconds = workspace.window.ctx.input(|input| input.stable_dt.min(0.25)) * self.speed;
            match &mut self.solo {
                Some((_, time)) => (*time, self.revision) = (*time + seconds, self.revision + 1),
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
        (self.activity, self.revision) = (self.shown().activity().into_iter().collect(), self.revision + 1);
    }

    /// On through the past if rewound, and otherwise into the future.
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
            (self.rewound, self.solo) = (Some((tick, animator)), None);
            self.refresh();
        }
    }

    pub fn go_live(&mut self) {
        (self.rewound, self.solo) = (None, None);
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

    /// As the shown tick saw it, so that a trigger is seen although it was used up.
    pub fn values(&self) -> Vec<(RecordId, f32)> {
        let past = self.rewound.as_ref().and_then(|(tick, _)| self.before(*tick));
        let animator = past.as_ref().map_or(&self.live, |(animator, _)| animator);
        animator.graph().parameters().map(|(id, ..)| id).zip(animator.values().iter().copied()).collect()
    }

    /// While rewound, this drops what came after, and goes on from there.
    pub fn set(&mut self, parameter: RecordId, value: f32) {
        if let Some((tick, mut animator)) = self.rewound.take() {
            self.past.truncate(tick + 1);
            animator.switch_graph(self.live.graph().clone());
            self.live = animator;
        }
        let number = self.live.graph().parameters().position(|(id, ..)| id == parameter);
        number.into_iter().for_each(|number| self.live.set_by_number(number, value));
        self.solo = None;
        if !self.is_playing {
            self.step(TICK);
        }
    }

    pub fn restart(&mut self) {
        let values = self.values();
        self.live = Animator::new(self.live.graph().clone());
        values
            .iter()
            .enumerate()
            .filter(|_| self.rewound.is_none())
            .for_each(|(number, (_, value))| self.live.set_by_number(number, *value));
        self.past.clear();
        self.go_live();
    }

    fn open_trace(&mut self, workspace: &mut Workspace, file: &std::path::Path) {
        let Ok(trace) = Trace::read(file).map_err(|problem| workspace.report(&problem)) else { return };
        let (mut past, mut last) = (VecDeque::new(), None);
        let is_same = trace.replay(self.live.graph(), |animator, seconds| {
            past.push_back(record(last.insert(animator.clone()), seconds, past.back()));
            past.drain(..past.len().saturating_sub(MAX_TRACED_TICKS));
        });
        if !is_same {
            workspace.window.warn("The trace is of another version of the graph, so its inputs are played on this one");
        }
        (self.past, self.live, self.is_playing, self.rewound) = (past, last.unwrap_or(self.live.clone()), false, None);
        self.rewind_to(0);
        workspace.window.show_panel("panel.rewind");
    }
}

/// Ticks `animator`.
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
