//! What each command does.

mod inspect;
mod keys;
mod signing;
mod speed;

pub use inspect::inspect;
pub use keys::{keygen, public};
pub use signing::{sign, verify};
pub use speed::speed;

pub fn schemes(as_json: bool) -> anyhow::Result<()> {
    crate::terminal::records(
        &Vec::from_iter(crate::catalog::all().iter().map(|set| set.describe())),
        as_json,
    )
}
