//! A strategy as numbered steps. They are not nested, so a deep strategy reads as easily as a
//! shallow one, and each position is explained once.

use std::fmt::{self, Display};

use super::{NodeKind, Strategy};

/// `phrase` words the move from one state to another, as in `move to 1 1`.
pub(super) fn instructions<S: Display>(
    f: &mut fmt::Formatter<'_>,
    strategy: &Strategy<S>,
    phrase: impl Fn(&S, &S) -> String,
) -> fmt::Result {
    let nodes = strategy.nodes();
    let turns = || {
        nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| node.kind() == NodeKind::Or && !node.children().is_empty())
    };
    let mut steps = vec![0; nodes.len()];
    for (step, (place, _)) in (1_usize..).zip(turns()) {
        steps[place] = step;
    }
    if steps[0] == 0 {
        return writeln!(f, "At {}, the game is over and you have won.", strategy.root().state());
    }
    // The step that lists the replies to each position that the winner leaves.
    let mut explained = vec![0; nodes.len()];
    for (place, node) in turns() {
        let (step, left) = (steps[place], node.children()[0]);
        let theirs = &nodes[left];
        write!(f, "{step}. At {}, {}.", node.state(), phrase(node.state(), theirs.state()))?;
        if theirs.children().is_empty() {
            writeln!(f, " You have won.")?;
        } else if explained[left] > 0 {
            writeln!(f, " Answer their reply as in step {}.", explained[left])?;
        } else {
            explained[left] = step;
            writeln!(f)?;
            for &reply in theirs.children() {
                write!(f, "   If they {}, ", phrase(theirs.state(), nodes[reply].state()))?;
                match steps[reply] {
                    0 => writeln!(f, "you have won."),
                    next if next < step => writeln!(f, "go back to step {next}."),
                    next => writeln!(f, "go to step {next}."),
                }?;
            }
        }
    }
    Ok(())
}
