//! What is claimed of a quotient, and why a claim may be rejected.

use std::fmt::Display;

use serde::{Deserialize, Serialize, Serializer};

/// The claim that `bouton quotient --json` prints. Its fields are those of `docs/quotients.md`.
///
/// There may be millions of heaps, so a certificate that is only written has an iterator of them.
#[derive(Debug, Deserialize, Serialize)]
#[serde(bound(serialize = "Heaps: Clone + IntoIterator<Item = &'a str>"))]
#[expect(missing_docs)]
pub struct Certificate<'a, Heaps = Vec<&'a str>> {
    pub game: String,
    pub order: usize,
    pub p_size: usize,
    pub period: Option<usize>,
    pub preperiod: Option<usize>,
    pub heap: usize,
    pub not_reached: Option<usize>,
    pub generators: Vec<Generator>,
    pub relations: Vec<(String, String)>,
    #[serde(borrow)]
    pub p_portion: Vec<&'a str>,
    #[serde(serialize_with = "as_list")]
    pub heaps: Heaps,
    pub element_periods: Option<Vec<u64>>,
}

fn as_list<S: Serializer>(
    items: &(impl Clone + IntoIterator<Item: Serialize>),
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(items.clone())
}

/// A generator of a [`Certificate`].
#[derive(Debug, Deserialize, Serialize)]
pub struct Generator {
    /// A letter, and perhaps a number.
    pub name: String,
    /// The first heap that has it as its element.
    pub heap: usize,
}

/// Why a claim is not accepted.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    /// It is false.
    #[error("{0}")]
    Broken(String),
    /// It makes no sense, or is past a limit, so nothing is known of its truth.
    #[error("{0}")]
    Unreadable(String),
}

impl Rejection {
    pub(crate) fn unreadable(cause: impl Display) -> Self {
        Self::Unreadable(cause.to_string())
    }

    pub(crate) fn unless_within(count: usize, limit: usize, things: &str) -> Result<(), Self> {
        let refusal = || format!("it has {count} {things}, and at most {limit} are checked");
        if count <= limit { Ok(()) } else { Err(Self::Unreadable(refusal())) }
    }
}

/// Returns [`Rejection::Broken`] with a message, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(Rejection::Broken(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
