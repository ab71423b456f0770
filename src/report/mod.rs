//! A result as text, DOT, SVG and HTML.

mod basis;
mod changes;
mod claim;
mod dot;
mod edges;
pub mod effect;
mod fitted;
mod html;
mod notation;
mod picture;
mod plain;
mod relation;
mod remarks;
mod render;
mod scale;
mod scene;
mod shortfall;
mod signs;
mod style;
mod summary;
mod tables;
#[cfg(test)]
mod tests;
mod text;
mod view;

pub use render::find_focus;
pub use summary::GIVEN;
pub use view::View;
