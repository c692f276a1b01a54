//! Why theory gives a position its outcome, in a sentence or two.

use super::Theory;
use super::quotient::Quotient;
use crate::game::{Move, Play, Position, count, listed};

impl Theory {
    /// The reason for the outcome of a covered position, and for `winning`, if it has such a move.
    pub(crate) fn reason(&self, position: &Position, winning: Option<Move>) -> Option<String> {
        let after = winning.map(|played| (played, position.after(played)));
        let (play, noun, opening) = match self {
            Self::Quotient(builder, _) => return by_quotient(builder.quotient(), position, after),
            Self::Bouton(play) => (*play, "heap", "By Bouton's rule:".to_owned()),
            Self::Values(play, _) => {
                let values = self.nim_values(position)?;
                let have = if values.len() == 1 {
                    "heap has the nim-value"
                } else {
                    "heaps have the nim-values"
                };
                (*play, "value", format!("The {have} {}:", listed(values, "and")))
            }
        };
        let standing = |position| Some(by_nim_sum(&self.nim_values(position)?, play, noun));
        let now = standing(position)?;
        Some(match &after {
            Some((played, after)) => format!(
                "{opening} {now}. After {played} {}, which loses for the opponent.",
                standing(after)?
            ),
            None => format!("{opening} {now}, which loses for the player to move."),
        })
    }
}

fn by_nim_sum(values: &[u64], play: Play, noun: &str) -> String {
    if play == Play::Misere && values.iter().all(|&value| value <= 1) {
        let ones = values.iter().sum::<u64>();
        let parity = if ones % 2 == 1 { "odd" } else { "even" };
        format!(
            "no {noun} is above 1 and there {} {} of 1, an {parity} number",
            if ones == 1 { "is" } else { "are" },
            count(ones, noun)
        )
    } else {
        let xor = values.iter().fold(0, |xor, value| xor ^ value);
        let proviso = if play == Play::Misere {
            format!("some {noun} is above 1 and ")
        } else {
            String::new()
        };
        format!("{proviso}the nim-sum is {xor}")
    }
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
