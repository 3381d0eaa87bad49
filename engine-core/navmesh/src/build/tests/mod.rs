mod ground;
mod refusals;
mod scene;
mod soundness;
mod updates;
mod ways;
