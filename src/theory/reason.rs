//! Why theory gives a position its outcome, in a sentence or two.

use std::fmt::{self, Write};

use super::Theory;
use super::quotient::Quotient;
use crate::game::{Move, Play, Position, count, listed};

impl Theory {
    /// The reason for the outcome of a covered position, and for `winning`, if it has such a move.
    pub(crate) fn reason(&self, position: &Position, winning: Option<Move>) -> Option<String> {
        let after = winning.map(|played| (played, position.after(played)));
        let mut text = String::with_capacity(192);
        let (play, noun) = match self {
            Self::Quotient(builder, _) => return by_quotient(builder.quotient(), position, after),
            Self::Bouton(play) => {
                text.push_str("By Bouton's rule: ");
                (*play, "heap")
            }
            Self::Values(play, _) => {
                let values = self.nim_values(position)?;
                let have = if values.len() == 1 {
                    "heap has the nim-value"
                } else {
                    "heaps have the nim-values"
                };
                write!(text, "The {have} {}: ", listed(values, "and")).ok()?;
                (*play, "value")
            }
        };
        by_nim_sum(&mut text, &self.nim_values(position)?, play, noun).ok()?;
        if let Some((played, after)) = after {
            write!(text, ". After {played} ").ok()?;
            by_nim_sum(&mut text, &self.nim_values(&after)?, play, noun).ok()?;
            text.push_str(", which loses for the opponent.");
        } else {
            text.push_str(", which loses for the player to move.");
        }
        Some(text)
    }
}

fn by_nim_sum(text: &mut String, values: &[u64], play: Play, noun: &str) -> fmt::Result {
    if play == Play::Misere && values.iter().all(|&value| value <= 1) {
        let ones = values.iter().sum::<u64>();
        let (verb, parity) =
            (if ones == 1 { "is" } else { "are" }, if ones % 2 == 1 { "odd" } else { "even" });
        return write!(
            text,
            "no {noun} is above 1 and there {verb} {} of 1, an {parity} number",
            count(ones, noun)
        );
    }
    if play == Play::Misere {
        text.extend(["some ", noun, " is above 1 and "]);
    }
    write!(text, "the nim-sum is {}", values.iter().fold(0, |xor, value| xor ^ value))
}

fn by_quotient(
    quotient: &Quotient,
    position: &Position,
    after: Option<(Move, Position)>,
) -> Option<String> {
    let word = |position: &Position| {
        Some(quotient.word(quotient.product(position.heaps().iter().copied())?))
    };
    let extent = if quotient.period().is_some() {
        String::new()
    } else {
        format!(" of heaps up to {}", quotient.last_heap())
    };
    let opening = format!(
        "In the misère quotient{extent}, of order {}, the position has the element {}",
        quotient.order(),
        word(position)?
    );
    Some(match after {
        Some((played, after)) => {
            format!(
                "{opening}, outside the P-portion. After {played} it has {}, which is inside.",
                word(&after)?
            )
        }
        None => {
            format!("{opening}, which is in the P-portion and so loses for the player to move.")
        }
    })
}
