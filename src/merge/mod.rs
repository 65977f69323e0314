//! What happens where packs meet: one is loaded in the place of another, or a rule takes another's id.

mod changes;
mod overrides;
mod update;

pub use changes::Changes;
pub use overrides::{Override, free_id, overrides, refers_to};
pub use update::{Policy, Update, fold_namesakes, update};
