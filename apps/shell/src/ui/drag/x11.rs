//! The sending half of XDND, which the window toolkit lacks. It has a connection and a thread of its own.

use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, KeyButMask, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, SelectionRequestEvent, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

const VERSION: u32 = 5;
const TICK: Duration = Duration::from_millis(12);
/// How long to wait for an answer, as the target may be busy drawing.
const PATIENCE: Duration = Duration::from_secs(10);
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        XdndAware, XdndSelection, XdndEnter, XdndPosition, XdndStatus, XdndLeave, XdndDrop, XdndFinished, XdndActionCopy,
        _NET_WM_PID,
        UriList: b"text/uri-list",
    }
}

pub struct Pointer {
    connection: RustConnection,
    root: Window,
}

impl Pointer {
    /// `None` where the window is not an X11 one.
    pub fn connect() -> Option<Self> {
        if std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty()) {
            return None;
        }
        let (connection, screen) = x11rb::connect(None).ok()?;
        let root = connection.setup().roots.get(screen)?.root;
        Some(Self { connection, root })
    }

    /// In pixels of the screen.
    pub fn position(&self) -> Option<egui::Pos2> {
        let state = self.connection.query_pointer(self.root).ok()?.reply().ok()?;
        Some(egui::pos2(state.root_x.into(), state.root_y.into()))
    }
}

/// Offers `files` to the other programs' windows that the pointer passes over, until the button is let go.
pub fn offer(files: Vec<PathBuf>, is_cancelled: impl Fn() -> bool + Send + 'static) {
    std::thread::spawn(move || {
        if let Some(pointer) = Pointer::connect() {
            _ = Source::new(pointer, &files).and_then(|source| source.follow(is_cancelled));
        }
    });
}

struct Source {
    connection: RustConnection,
    root: Window,
    window: Window,
    atoms: Atoms,
    uris: String,
}

impl Source {
    fn new(Pointer { connection, root }: Pointer, files: &[PathBuf]) -> Result<Self> {
        let atoms = Atoms::new(&connection)?.reply()?;
        let window = connection.generate_id()?;
        connection.create_window(0, window, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default())?;
        connection.set_selection_owner(window, atoms.XdndSelection, CURRENT_TIME)?;
        let uri = |file: &PathBuf| format!("file://{}\r\n", percent_encode(file.as_os_str().as_bytes(), ESCAPED));
        Ok(Self { connection, root, window, atoms, uris: files.iter().map(uri).collect() })
    }

    fn follow(&self, is_cancelled: impl Fn() -> bool) -> Result<()> {
        let atoms = self.atoms;
        let mut target = None;
        let mut last_place = 0;
        let mut is_accepted = false;
        let mut cancelled_ticks = 0;
        loop {
            let state = self.connection.query_pointer(self.root)?.reply()?;
            let is_held = state.mask.contains(KeyButMask::BUTTON1);
            let place = (state.root_x as u32) << 16 | state.root_y as u32;
            cancelled_ticks = if is_held && is_cancelled() { cancelled_ticks + 1 } else { 0 };
            let under = if cancelled_ticks > 1 { None } else { self.foreign_window_under_pointer()? };
            if under != target {
                if let Some(old) = target {
                    self.send(old, atoms.XdndLeave, [0; 4])?;
                }
                if let Some(new) = under {
                    self.send(new, atoms.XdndEnter, [VERSION << 24, atoms.UriList, NONE, NONE])?;
                }
                target = under;
                last_place = u32::MAX;
            }
            if let Some(target) = target
                && place != last_place
            {
                self.send(target, atoms.XdndPosition, [0, place, CURRENT_TIME, atoms.XdndActionCopy])?;
                is_accepted = self.wait_for(atoms.XdndStatus)?.is_some_and(|data| data[1] & 1 == 1);
                last_place = place;
            }
            self.serve(NONE)?;
            if !is_held || cancelled_ticks > 1 {
                return self.finish(target, is_accepted);
            }
            std::thread::sleep(TICK);
        }
    }

    /// Drops the files on a target that accepts them, and leaves any other.
    fn finish(&self, target: Option<Window>, is_accepted: bool) -> Result<()> {
        let Some(target) = target else { return Ok(()) };
        if !is_accepted {
            return self.send(target, self.atoms.XdndLeave, [0; 4]);
        }
        self.send(target, self.atoms.XdndDrop, [0, CURRENT_TIME, 0, 0])?;
        self.wait_for(self.atoms.XdndFinished)?;
        Ok(())
    }

    fn foreign_window_under_pointer(&self) -> Result<Option<Window>> {
        let number = |window, property| -> Result<Option<u32>> {
            let reply = self.connection.get_property(false, window, property, AtomEnum::ANY, 0, 1)?.reply()?;
            Ok(reply.value32().and_then(|mut values| values.next()))
        };
        let mut window = self.root;
        loop {
            window = self.connection.query_pointer(window)?.reply()?.child;
            if window == NONE {
                return Ok(None);
            }
            if number(window, self.atoms.XdndAware)?.is_some() {
                let is_ours = number(window, self.atoms._NET_WM_PID)? == Some(std::process::id());
                return Ok(if is_ours { None } else { Some(window) });
            }
        }
    }

    fn send(&self, target: Window, message: Atom, [a, b, c, d]: [u32; 4]) -> Result<()> {
        let event = ClientMessageEvent::new(32, target, message, [self.window, a, b, c, d]);
        Ok(self.connection.send_event(false, target, EventMask::NO_EVENT, event)?.check()?)
    }

    fn wait_for(&self, message: Atom) -> Result<Option<[u32; 5]>> {
        let start = Instant::now();
        let mut reply = self.serve(message)?;
        while reply.is_none() && start.elapsed() < PATIENCE {
            std::thread::sleep(TICK / 4);
            reply = self.serve(message)?;
        }
        Ok(reply)
    }

    /// Answers the requests for the files that have come. Returns the `wanted` message, if that has come.
    fn serve(&self, wanted: Atom) -> Result<Option<[u32; 5]>> {
        let mut found = None;
        while let Some(event) = self.connection.poll_for_event()? {
            match event {
                Event::SelectionRequest(request) => self.answer(request)?,
                Event::ClientMessage(message) if message.type_ == wanted => found = Some(message.data.as_data32()),
                _ => {}
            }
        }
        Ok(found)
    }

    fn answer(&self, request: SelectionRequestEvent) -> Result<()> {
        let SelectionRequestEvent { time, requestor, selection, target, property, .. } = request;
        let property = if target == self.atoms.UriList { property } else { NONE };
        if property != NONE {
            self.connection.change_property8(PropMode::REPLACE, requestor, property, target, self.uris.as_bytes())?;
        }
        let reply = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time,
            requestor,
            selection,
            target,
            property,
        };
        Ok(self.connection.send_event(false, requestor, EventMask::NO_EVENT, reply)?.check()?)
    }
}
