//! The preview's animator, and its past. Nothing here touches the document.

mod placing;
mod tick;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use engine_core::animation::{Activity, Animator, RootMotion, Trace, Verdict};
use engine_core::assets::AssetRef;
use engine_core::document::RecordId;
use rustc_hash::FxHashMap;
use shell::Workspace;

pub use self::tick::{Tick, TriggerMark};
use self::tick::{record, record_traced};
use crate::ground::Ground;
use crate::muting::{Muting, Switch};
use crate::rig::Rig;

pub const TICK: f32 = 1.0 / 60.0;
const MAX_LIVE_TICKS: usize = 20 * 60;
const MAX_TRACED_TICKS: usize = 10 * 60 * 60;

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
    /// A moment of a transition that is being scrubbed. It shows in place of what has been played.
    staged: Option<Animator>,
    muting: Muting,
    /// That of the present. Each tick has its own.
    ground: Ground,
    /// Where the character has been dragged to since the last tick.
    put_at: Option<RootMotion>,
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
            staged: None,
            muting: Muting::default(),
            ground: Ground::default(),
            put_at: None,
            owed: 0.0,
            last_pass: 0,
        }
    }

    pub fn shown(&self) -> &Animator {
        self.staged.as_ref().unwrap_or(self.played())
    }

    /// Pauses, and shows `animator` until the preview is played, stepped or rewound.
    pub fn stage(&mut self, animator: Animator) {
        self.is_playing = false;
        self.solo = None;
        self.staged = Some(animator);
        self.refresh();
    }

    pub fn unstage(&mut self) {
        if self.staged.take().is_some() {
            self.refresh();
        }
    }

    pub fn is_staged(&self) -> bool {
        self.staged.is_some()
    }

    pub fn muting(&self) -> &Muting {
        &self.muting
    }

    pub fn toggle_layer(&mut self, layer: RecordId, switch: Switch) {
        self.muting.toggle(layer, switch);
        self.refresh();
    }

    /// The animator of the present, or of the tick that the preview is rewound to.
    pub fn played(&self) -> &Animator {
        self.rewound.as_ref().map_or(&self.live, |(_, animator)| animator)
    }

    pub fn cursor(&self) -> Option<usize> {
        self.rewound.as_ref().map(|(tick, _)| *tick).or(self.past.len().checked_sub(1))
    }

    pub fn is_rewound(&self) -> bool {
        self.rewound.is_some()
    }

    /// Shows a clip on its own, from its start.
    pub fn play_alone(&mut self, clip: AssetRef) {
        self.solo = Some((clip, 0.0));
        self.revision += 1;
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
        if is_new_pass && self.is_playing && (self.solo.is_some() || !rig.graph.model.nodes.is_empty()) {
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
        let rewound = self.rewound.as_mut().map(|(_, animator)| animator);
        for animator in rewound.into_iter().chain(&mut self.staged).chain([&mut self.live]) {
            self.muting.apply(animator);
        }
        self.activity = self.shown().activity().into_iter().collect();
        self.revision += 1;
    }

    /// Advances one tick: through the recorded past if rewound, and otherwise live.
    pub fn step(&mut self, seconds: f32) {
        self.staged = None;
        self.solo = None;
        match self.rewound.as_ref().map(|(tick, _)| tick + 1) {
            Some(next) if next < self.past.len() => self.rewind_to(next),
            _ => {
                self.rewound = None;
                let travel = self.stand_on_ground();
                let tick = record(&mut self.live, seconds, travel, self.ground);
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
            self.staged = None;
            self.solo = None;
            self.refresh();
        }
    }

    pub fn go_live(&mut self) {
        self.staged = None;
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
        self.cursor().filter(is_shown).map_or_else(|| self.live.explain(TICK), |tick| self.verdicts_at(tick))
    }

    pub fn verdicts_at(&self, tick: usize) -> Vec<Verdict> {
        self.before(tick).map(|(animator, seconds)| animator.explain(seconds)).unwrap_or_default()
    }

    /// The parameters as the shown tick saw them, so that a trigger shows although it was used up.
    pub fn values(&self) -> Vec<(RecordId, f32)> {
        let past = self.rewound.as_ref().and_then(|(tick, _)| self.before(*tick));
        let animator = past.as_ref().map_or(&self.live, |(animator, _)| animator);
        animator.graph().parameters().map(|(id, ..)| id).zip(animator.values().iter().copied()).collect()
    }

    pub fn set(&mut self, parameter: RecordId, value: f32) {
        if let Some(number) = number_of(&self.live, parameter) {
            self.steer(|player| player.live.set_by_number(number, value));
        }
    }

    pub fn set_vector(&mut self, parameter: RecordId, value: glam::Vec3) {
        if let Some(number) = number_of(&self.live, parameter) {
            self.steer(|player| player.live.set_vector_by_number(number, value));
        }
    }

    /// Changes what the next tick is given. If rewound, this drops the later ticks and goes on from the one shown.
    fn steer(&mut self, change: impl FnOnce(&mut Self)) {
        self.ground = self.ground();
        if let Some((tick, mut animator)) = self.rewound.take() {
            self.past.truncate(tick + 1);
            if !Arc::ptr_eq(animator.graph(), self.live.graph()) {
                animator.switch_graph(self.live.graph().clone());
            }
            self.live = animator;
        }
        change(self);
        self.solo = None;
        if !self.is_playing {
            self.step(TICK);
        }
    }

    /// Cuts to a state, as no game can, so that it is seen without meeting any conditions.
    pub fn jump_to(&mut self, state: RecordId) {
        self.steer(|player| player.live.jump_to(state));
    }

    /// The parameters keep their values, unless the preview is rewound.
    pub fn restart(&mut self) {
        let mut fresh = Animator::new(self.live.graph().clone());
        if self.rewound.is_none() {
            for (number, value) in self.live.values().iter().enumerate() {
                match self.live.vector(number) {
                    Some(vector) => fresh.set_vector_by_number(number, vector),
                    None => fresh.set_by_number(number, *value),
                }
            }
        }
        self.live = fresh;
        self.put_at = None;
        self.ground.world_from_ground.translation = Default::default();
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
            past.push_back(record_traced(last.insert(animator.clone()), seconds, past.back()));
            past.drain(..past.len().saturating_sub(MAX_TRACED_TICKS));
        });
        if !is_same {
            workspace.window.warn("The trace is of another version of the graph, so its inputs are played on this one");
        }
        self.past = past;
        self.ground = Ground::default();
        if let Some(last) = last {
            self.live = last;
        }
        self.is_playing = false;
        self.rewound = None;
        self.rewind_to(0);
        workspace.window.show_panel("panel.rewind");
    }
}

fn number_of(animator: &Animator, parameter: RecordId) -> Option<usize> {
    animator.graph().parameters().position(|(id, ..)| id == parameter)
}
