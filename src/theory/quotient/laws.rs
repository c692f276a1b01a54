//! Checking heaps against the two laws of outcomes. This verifies a quotient, and finds the element
//! of a new heap when the quotient already has one that fits, as it does for most heaps.
//!
//! Outcomes are right just if no move leads from P to P (the first law), and every N-position with
//! a move has one to P (the second). A heap *wins beside* `c` if it has a move to P when the rest of
//! the position has the element `c`. With the element `x`, it keeps the first law if it wins beside
//! no `c` that makes `c·x` P. [`PassiveSets`] checks the second.

use std::cmp::Reverse;
use std::task::Poll;

use itertools::Itertools;

use super::monoid::{Bits, Class, ClassSet, Relation, empty_set, set_width};
use super::{Element, Quotient};
use crate::collections::Stack;
use crate::game::{Code, Digit, Game};

/// How many splits of a remainder are tried at first.
const FIRST_SAMPLE: usize = 64;

/// What is needed to test heaps against one quotient.
#[derive(Debug)]
pub(super) struct LawChecker {
    /// For each element `x`, the set of the `c` with `c·x` in the P-portion.
    loses_beside: Relation,
    /// For how many elements that set has been computed.
    elements_done: usize,
    options: OptionSampler,
    /// How many heaps, from 0, have been put in groups.
    heaps: usize,
    groups: Vec<HeapGroup>,
    passive: PassiveSets,
    /// The groups whose wins have changed since they were last added to `passive`.
    changed: Stack<usize>,
    /// The group that is being added to `passive`.
    closing: Option<usize>,
    keeps_first_law: bool,
}

/// The heaps that have moves and share an element.
#[derive(Debug)]
struct HeapGroup {
    element: Class,
    /// The elements beside which all of them have a winning move.
    wins: ClassSet,
    size: usize,
}

/// What the options of a heap show.
enum HeapKind {
    NoMove,
    /// It keeps the first law with this group's element, and wins wherever all the group's heaps
    /// do. So it makes no new position passive, and can join the group.
    Member(usize),
    /// It fits no group as it stands. It wins beside these elements.
    Wins(ClassSet),
}

impl LawChecker {
    pub fn new(game: &Game, quotient: &Quotient, work: &mut u64) -> Self {
        *work += Self::bytes(quotient.order()) as u64 / 8;
        Self {
            loses_beside: Relation::empty(quotient.order()),
            elements_done: 0,
            options: OptionSampler::new(game, quotient.order()),
            heaps: 0,
            groups: Vec::new(),
            passive: PassiveSets::new(quotient),
            changed: Stack::new(),
            closing: None,
            keeps_first_law: true,
        }
    }

    /// Catches up with the heaps of `quotient`. Ready with whether they keep the two laws, which
    /// proves that the quotient gives the true outcome of all their sums.
    pub fn verify(&mut self, quotient: &Quotient, work: &mut u64) -> Poll<bool> {
        if self.elements_done < quotient.order() {
            let x = self.elements_done as Class;
            quotient.add_complement(x, &mut self.loses_beside[x]);
            self.elements_done += 1;
            *work += quotient.order() as u64;
        } else if let Some(&element) = quotient.heaps.get(self.heaps) {
            let kind = self.examine(|x| x == element.0, quotient, work);
            self.record(element, kind);
        } else if let Some(group) = self.closing {
            if self.passive.close(&self.groups[group], quotient, work).is_ready() {
                self.closing = None;
            }
        } else if let Some(group) = self.changed.pop() {
            self.closing = Some(group);
            self.passive.begin_closing();
        } else {
            return Poll::Ready(self.keeps_first_law && self.passive.keeps_second_law);
        }
        Poll::Pending
    }

    /// Adds the next heap to a verified quotient, unless it needs a new element.
    pub fn extend(&mut self, quotient: &mut Quotient, work: &mut u64) -> bool {
        let kind = self.examine(|_| true, quotient, work);
        let element = match &kind {
            HeapKind::NoMove => Some(0),
            HeapKind::Member(group) => Some(self.groups[*group].element),
            HeapKind::Wins(wins) => {
                *work += 4 * quotient.order() as u64;
                (0..quotient.order() as Class).find(|&x| {
                    !self.loses_beside[x].meets(wins)
                        && self.passive.allows(x, wins, quotient, work)
                })
            }
        };
        let Some(element) = element.map(Element) else { return false };
        quotient.heaps.push(element);
        self.record(element, kind);
        true
    }

    /// Looks at ever more options of the next heap, until they show that it fits a group whose
    /// element is `likely`, or all have been seen.
    fn examine(
        &mut self,
        likely: impl Fn(Class) -> bool,
        quotient: &Quotient,
        work: &mut u64,
    ) -> HeapKind {
        if self.heaps >= 2 * FIRST_SAMPLE && self.heaps.is_power_of_two() {
            self.choose_common(quotient, work);
        }
        let [mut seen, mut wins] = [quotient.order(); 2].map(empty_set);
        let mut sample_size = FIRST_SAMPLE;
        loop {
            let (mut sample, is_whole) =
                self.options.sample(self.heaps, sample_size, quotient, work);
            sample.subtract(&seen);
            seen.unite(&sample);
            self.loses_beside.add_image(sample.members(), &mut wins);
            *work += (50 + sample.count() * (2 + wins.len() / 2) + 2 * self.groups.len()) as u64;
            if is_whole && seen.count() == 0 {
                return HeapKind::NoMove;
            }
            let fits = |group: &HeapGroup| {
                group.wins.is_within(&wins)
                    && !self.loses_beside[group.element].meets(&wins)
                    && (is_whole || self.options.common.has(group.element))
                    && likely(group.element)
            };
            match self.groups.iter().position(fits) {
                Some(group) => return HeapKind::Member(group),
                None if is_whole => return HeapKind::Wins(wins),
                None => sample_size *= 2,
            }
        }
    }

    /// Goes through the groups from the largest down, and makes each common if the rule of
    /// [`OptionSampler`] still holds with it.
    fn choose_common(&mut self, quotient: &Quotient, work: &mut u64) {
        let by_size = self.groups.iter().sorted_by_key(|group| Reverse(group.size));
        let mut common = empty_set(quotient.order());
        // The elements beside which a split into common heaps wins, and a common heap is P.
        let (mut wins, mut losses) = (common.clone(), common.clone());
        for &HeapGroup { element, .. } in by_size {
            let (mut more_wins, mut more_losses) = (wins.clone(), losses.clone());
            let times_element = |other| quotient.row(element)[usize::from(other)];
            let splits = common.members().chain([element]).map(times_element);
            self.loses_beside.add_image(splits, &mut more_wins);
            more_losses.unite(&self.loses_beside[element]);
            *work += ((20 + common.count()) * wins.len()) as u64;
            if !more_wins.meets(&more_losses) {
                common.add(element);
                (wins, losses) = (more_wins, more_losses);
            }
        }
        self.options.set_common(common, &quotient.heaps[..self.heaps]);
        *work += self.heaps as u64;
    }

    /// Puts the next heap in the group of `element`.
    fn record(&mut self, element: Element, kind: HeapKind) {
        self.options.note(self.heaps, element);
        self.heaps += 1;
        match kind {
            HeapKind::NoMove => self.keeps_first_law &= element == Element::IDENTITY,
            HeapKind::Member(group) => self.groups[group].size += 1,
            HeapKind::Wins(wins) => {
                self.keeps_first_law &= !self.loses_beside[element.0].meets(&wins);
                let known = self.groups.iter().position(|group| group.element == element.0);
                let index = known.unwrap_or(self.groups.len());
                match self.groups.get_mut(index) {
                    Some(group) => group.wins.intersect(&wins),
                    None => self.groups.push(HeapGroup { element: element.0, wins, size: 0 }),
                }
                self.groups[index].size += 1;
                if !self.changed.iter().any(|&changed| changed == index) {
                    self.changed.push(index);
                }
            }
        }
    }

    /// How many different elements the heaps with moves have.
    pub fn group_count(&self) -> usize {
        self.groups.len()
    }

    /// About how much work it is to verify a quotient of this order.
    pub fn cost(order: usize) -> u64 {
        20_000 + 8 * (order * order) as u64
    }

    pub fn bytes(order: usize) -> usize {
        3 * Relation::bytes(order)
    }
}

/// For each element, the set of the elements of the positions that are passive beside it.
///
/// A position `Y` is *passive* beside `c` if `Y` plus a position of element `c` is N, and yet no
/// move within `Y` wins. The second law says that no position with a move is passive beside the
/// identity.
///
/// Passive positions are built up a heap at a time. The empty position is passive beside each `c`
/// that is N. If `Y`, of element `y`, is passive beside `c·x`, then `Y` plus a heap of element `x`
/// is passive beside `c`, unless that heap wins beside `c·y`. Every passive position arises so, and
/// its heaps may be added in any order.
#[derive(Debug)]
struct PassiveSets {
    sets: Relation,
    /// The time on `clock` at which each set last grew.
    grown: Vec<u64>,
    /// The time at which each set was last brought up to date from the set that it depends on.
    visited: Vec<u64>,
    clock: u64,
    /// The time at which the heaps that are being added were begun.
    began: u64,
    /// The elements below this are still to be visited in this sweep.
    unvisited: usize,
    sweep_grew: bool,
    /// Whether the second law holds for the heaps added so far. It is broken once we find a
    /// position that has a move and is N on its own, but has no winning move.
    keeps_second_law: bool,
}

impl PassiveSets {
    /// With no heaps, so that only the empty position is passive.
    fn new(quotient: &Quotient) -> Self {
        let order = quotient.order();
        let mut sets = Relation::empty(order);
        (0..order as Class).filter(|&c| !quotient.p.has(c)).for_each(|c| sets.add(c, 0));
        Self {
            sets,
            grown: vec![0; order],
            visited: vec![0; order],
            clock: 0,
            began: 0,
            unvisited: order,
            sweep_grew: false,
            keeps_second_law: true,
        }
    }

    /// Starts on the heaps of another group. [`Self::close`] does the work.
    fn begin_closing(&mut self) {
        self.clock += 1;
        self.began = self.clock;
    }

    /// Does some of the work of adding any number of the heaps of a group, whose element is `x`. Ready
    /// when a whole sweep over the elements adds nothing. A sweep runs from the last element down,
    /// since the set of `c` depends on that of `c·x`, which tends to come later.
    fn close(&mut self, group: &HeapGroup, quotient: &Quotient, work: &mut u64) -> Poll<()> {
        let (times_x, wins) = (quotient.row(group.element), &group.wins[..]);
        let found = &mut empty_set(quotient.order())[..];
        let pause = *work + 20_000;
        while self.unvisited > 0 && *work < pause {
            self.unvisited -= 1;
            *work += 2;
            let (c, source) = (self.unvisited, times_x[self.unvisited]);
            if self.visited[c] >= self.began.max(self.grown[usize::from(source)] + 1) {
                continue;
            }
            self.clock += 1;
            self.visited[c] = self.clock;
            let times_c = quotient.row(c as Class);
            found.fill(0);
            for y in self.sets[source].members().map(usize::from) {
                let sum = usize::from(times_x[y]);
                found[sum / 64] |= u64::from(!wins.has(times_c[y])) << (sum % 64);
                *work += 3;
            }
            *work += 10 + 2 * wins.len() as u64;
            self.keeps_second_law &= c > 0 || found.count() == 0;
            if !found.is_within(&self.sets[c as Class]) {
                self.sets[c as Class].unite(found);
                self.grown[c] = self.clock;
                self.sweep_grew = true;
            }
        }
        if self.unvisited > 0 {
            return Poll::Pending;
        }
        self.unvisited = times_x.len();
        if std::mem::take(&mut self.sweep_grew) { Poll::Pending } else { Poll::Ready(()) }
    }

    /// Whether a new heap keeps the second law if it has the element `x` and wins beside the
    /// elements `wins`. Take any `j` copies of it, and a position that is passive beside them. Then
    /// one copy must win beside that position and the other `j − 1`.
    fn allows(&self, x: Class, wins: &[u64], quotient: &Quotient, work: &mut u64) -> bool {
        let mut powers = empty_set(quotient.order());
        let mut others = 0;
        while !powers.has(others) {
            powers.add(others);
            let times_others = quotient.row(others);
            let all = times_others[usize::from(x)];
            *work += 20 + wins.len() as u64;
            if !self.sets[all].members().all(|y| wins.has(times_others[usize::from(y)])) {
                return false;
            }
            others = all;
        }
        true
    }
}

/// Some splits of one remainder: all with a rare part, and all whose smaller part is below `end`.
#[derive(Clone, Debug, Default)]
struct SampledSplits {
    remainder: usize,
    end: usize,
    elements: ClassSet,
}

/// Finds the elements of a heap's options from a sample of its splits.
///
/// As with nim-values, most heaps of a hard game share a few *common* elements. They are chosen so
/// that a single common heap and a sum of two common heaps are never both P beside the same rest of
/// a position. So a split into common heaps cannot stop a new heap from having a common element, and
/// only the few splits with a *rare* part have to be tried.
#[derive(Debug)]
struct OptionSampler {
    game: Game,
    /// Each take with its digit, if the game has a code that is short enough to list.
    digits: Option<Vec<(u64, Digit)>>,
    /// Several digits of a code may split the same remainder, so the last few are kept in a ring.
    ring: Vec<SampledSplits>,
    /// A flag for each element, since flags are quicker to set than bits.
    seen: Vec<u8>,
    common: ClassSet,
    /// The heaps whose elements are not common.
    rare: Vec<u32>,
}

impl OptionSampler {
    fn new(game: &Game, order: usize) -> Self {
        let short_code = game.as_code().filter(|code| code.splits() && code.digits().is_some());
        let reach = short_code.map_or(0, Code::largest_take);
        let ring = vec![SampledSplits::default(); reach as usize + 1];
        let digits = game.as_code().and_then(Code::digits).map(Iterator::collect);
        let (seen, common) = (vec![0; 64 * set_width(order)], empty_set(order));
        Self { game: game.clone(), digits, ring, seen, common, rare: Vec::new() }
    }

    /// Takes these elements as the common ones, and lists the rare among `heaps`.
    fn set_common(&mut self, common: ClassSet, heaps: &[Element]) {
        (self.common, self.rare) = (common, Vec::new());
        heaps.iter().enumerate().for_each(|(heap, &element)| self.note(heap, element));
        // The splits that are kept were sampled when other heaps were rare.
        self.ring.fill(SampledSplits::default());
    }

    /// Takes note of the next heap.
    fn note(&mut self, heap: usize, element: Element) {
        if heap > 0 && !self.common.has(element.0) {
            self.rare.push(heap as u32);
        }
    }

    /// The elements of the options of `heap` that leave one heap or none, or a rare part, or a part
    /// below `sample_size`, and perhaps of more; and whether those are all its options. The quotient
    /// covers all smaller heaps.
    fn sample(
        &mut self,
        heap: usize,
        sample_size: usize,
        quotient: &Quotient,
        work: &mut u64,
    ) -> (ClassSet, bool) {
        let (mut sample, mut is_whole) = (empty_set(quotient.order()), true);
        let Some((code, digits)) = self.game.as_code().zip(self.digits.as_ref()) else {
            // Without a short code, splits of one remainder may differ from heap to heap.
            for cut in self.game.cuts(heap as u64) {
                let [smallest, middle, largest] =
                    cut.parts(heap as u64).map(|part| quotient.heaps[part as usize]);
                sample.add(quotient.times(quotient.times(smallest, middle), largest).0);
                *work += 10;
            }
            return (sample, true);
        };
        for &(count, digit) in digits.iter().take_while(|&&(count, _)| count <= heap as u64) {
            let take = code.take_by(digit, heap as u64, count);
            if take.splits.is_empty() {
                continue;
            }
            let (remainder, end) = (heap - take.count as usize, take.splits.end as usize);
            *work += 10;
            if take.splits.start == 0 {
                sample.add(quotient.heaps[remainder].0);
            }
            if end <= 1 {
                continue;
            }
            let place = remainder % self.ring.len();
            let splits = &mut self.ring[place];
            let mut wanted = sample_size.min(end);
            let mut rare_parts: &[u32] = &[];
            if splits.remainder != remainder {
                (splits.remainder, splits.end) = (remainder, 1);
                splits.elements.clear();
                splits.elements.resize(sample.len(), 0);
                if wanted + self.rare.len() < end { rare_parts = &self.rare } else { wanted = end }
            }
            if splits.end < wanted {
                let heaps = &quotient.heaps[..remainder];
                let mut see = |left, right| self.seen[quotient.times(left, right).index()] = 1;
                for part in rare_parts.iter().map(|&part| part as usize) {
                    // Grundy's game has no split into equal parts.
                    if part < remainder && part.min(remainder - part) < end {
                        see(heaps[part], heaps[remainder - part]);
                    }
                }
                let larger = heaps[..=remainder - splits.end].iter().rev();
                let pairs = heaps[splits.end..wanted].iter().zip(larger);
                pairs.for_each(|(&left, &right)| see(left, right));
                *work += (2 * rare_parts.len() + wanted - splits.end + self.seen.len() / 4) as u64;
                splits.end = wanted;
                splits.elements.add_flagged(&self.seen);
                self.seen.fill(0);
            }
            sample.unite(&splits.elements);
            is_whole &= splits.end == end;
        }
        (sample, is_whole)
    }
}
