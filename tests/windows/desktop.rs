//! A virtual X11 desktop with a window manager, a real pointer and a throwaway home folder.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use glam::IVec2;

pub struct Desktop {
    folder: tempfile::TempDir,
    display: String,
    children: Vec<Child>,
    /// One desktop at a time, so that a small machine keeps up with the pointer.
    _turn: MutexGuard<'static, ()>,
}

pub struct Window {
    pub id: String,
    pub process: u32,
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Desktop {
    pub fn start() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -screen 0 1600x900x24 -nolisten tcp -noreset -fbdir".split(' ')).arg(folder.path());
        let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let number = BufReader::new(server.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let mut desktop = Self { folder, display: format!(":{number}"), children: vec![server], _turn: turn };
        desktop.children.push(desktop.command("openbox").stderr(Stdio::null()).spawn().unwrap());
        wait_for("the window manager", || desktop.xdo("get_num_desktops").parse::<u32>().ok());
        authoring::project::create(&desktop.project()).unwrap();
        desktop
    }

    pub fn project(&self) -> PathBuf {
        self.folder.path().join("project")
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "PATH"));
        command.env("DISPLAY", &self.display).env("HOME", self.folder.path());
        command
    }

    pub fn xdo(&self, line: &str) -> String {
        let output = self.command("xdotool").args(line.split(' ')).output().unwrap();
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    /// Starts a program, and waits until its window shows `path` and has the keyboard.
    pub fn open(&mut self, program: &str, path: &Path) -> Window {
        let window = self.show(self.command(program).arg(path), path);
        self.activate(&window);
        window
    }

    /// Runs a command, and waits until its window shows `path`.
    pub fn show(&mut self, command: &mut Command, path: &Path) -> Window {
        let child = command.spawn().unwrap();
        let process = child.id();
        self.children.push(child);
        let find = || {
            // A message to the window manager, in case it has gone to sleep on the request to show the window.
            self.xdo("set_desktop 0");
            self.xdo(&format!("search --onlyvisible --pid {process}")).lines().last().map(str::to_owned)
        };
        let window = Window { id: wait_for("a window", find), process };
        wait_for("the file to open", || self.title(&window).starts_with(path.file_name()?.to_str()?).then_some(()));
        window
    }

    /// Puts a window on the left (0) or right (1) half of the screen.
    pub fn tile(&self, window: &Window, half: i32) {
        self.xdo(&format!("windowsize {0} 790 860 windowmove {0} {1} 0", window.id, half * 800));
        self.activate(window);
    }

    pub fn focus(&self, window: &Window) {
        self.xdo(&format!("windowactivate --sync {}", window.id));
    }

    pub fn activate(&self, window: &Window) {
        self.focus(window);
        self.rest(window);
    }

    pub fn title(&self, window: &Window) -> String {
        self.xdo(&format!("getwindowname {}", window.id))
    }

    #[track_caller]
    pub fn wait_until_dirty(&self, window: &Window, is_dirty: bool) {
        wait_for("the title's star", || (self.title(window).contains('*') == is_dirty).then_some(()));
    }

    /// Waits until the program has used no processor time at all for half a second.
    pub fn rest(&self, window: &Window) {
        let used = || {
            let stat = std::fs::read_to_string(format!("/proc/{}/stat", window.process)).unwrap();
            stat.rsplit(')').next().unwrap().split_whitespace().skip(11).take(2).collect::<Vec<_>>().join(" ")
        };
        wait_for("the window to be idle", || {
            let before = used();
            std::thread::sleep(Duration::from_millis(500));
            (used() == before).then_some(())
        });
    }

    pub fn quit(&mut self, window: &Window) {
        self.xdo("key ctrl+q");
        let child = self.children.iter_mut().find(|child| child.id() == window.process).unwrap();
        assert!(wait_for("the program to end", || child.try_wait().unwrap()).success());
    }

    /// The middle of the screen's pixels that are this colour, give or take `slack`, if there are at least `least`.
    pub fn find(&self, color: [u8; 3], slack: u8, least: i32, is_inside: impl Fn(IVec2) -> bool) -> Option<IVec2> {
        let dump = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let header = |word: usize| u32::from_be_bytes(dump[word * 4..][..4].try_into().unwrap()) as usize;
        // An XWD file: a header, a colour map of 12 bytes an entry, and then the pixels.
        let pixels = dump[header(0) + header(19) * 12..].as_chunks::<4>().0;
        let width = header(4) as i32;
        let fits = |[b, g, r, _]: [u8; 4]| [r, g, b].into_iter().zip(color).all(|(a, b)| a.abs_diff(b) <= slack);
        let places =
            (0..).zip(pixels).filter(|(_, pixel)| fits(**pixel)).map(|(at, _)| IVec2::new(at % width, at / width));
        let (sum, count) =
            places.filter(|at| is_inside(*at)).fold((IVec2::ZERO, 0), |(sum, count), at| (sum + at, count + 1));
        (count >= least).then(|| sum / count)
    }

    /// Waits for a patch of exactly this colour.
    #[track_caller]
    pub fn patch(&self, color: [u8; 3]) -> IVec2 {
        wait_for("a patch of colour", || self.find(color, 0, 300, |_| true))
    }

    pub fn click(&self, IVec2 { x, y }: IVec2) {
        self.xdo(&format!("mousemove {x} {y} click 1"));
    }

    /// Leaves the button down.
    pub fn drag(&self, from: IVec2, to: IVec2) {
        let [a, b, c] = [from, (from + to) / 2, to].map(|IVec2 { x, y }| format!("mousemove {x} {y}"));
        self.xdo(&format!("{a} sleep 0.1 mousedown 1 sleep 0.1 {b} sleep 0.1 {c}"));
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        for child in self.children.iter_mut().rev() {
            // Asked, not killed, so that the X server removes its socket.
            if child.try_wait().is_ok_and(|ended| ended.is_none()) {
                _ = Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status();
                _ = child.wait();
            }
        }
    }
}
