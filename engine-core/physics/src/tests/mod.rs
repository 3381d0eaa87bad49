//! Behaviour, measured through the public interface.

mod dynamics;
mod hulls;
mod platforms;
mod settling;
mod stage;
mod triggers;
mod walking;
mod wandering;
