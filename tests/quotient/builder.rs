//! Stopping, resuming and giving up.

use std::fmt::Debug;
use std::ops::ControlFlow::Break;
use std::thread;

use bouton::search::{Budget, Halt};
use bouton::theory::quotient::{Quotient, QuotientBuilder};

use super::{game, quotient};

/// The presentation, the period, and the element of each heap that was computed and of the next.
fn contents(quotient: &Quotient) -> impl PartialEq + Debug + use<> {
    let elements: Vec<_> =
        (0..=quotient.last_heap() + 1).map(|heap| quotient.element(heap)).collect();
    (quotient.presentation(), quotient.period(), elements)
}

#[test]
fn a_partial_quotient_ends_at_the_heap_asked_for() {
    let mut builder = QuotientBuilder::new(&game("kayles"));
    for heap in 0..168 {
        builder.reach(heap, Budget::default()).unwrap();
        let partial = builder.quotient();
        assert_eq!((partial.last_heap(), partial.element(heap + 1)), (heap, None));
        assert_eq!(partial.product([1, heap + 1]), None);
        // The theorem needs heap 2·71 + 2·12 + 2.
        assert_eq!(partial.period(), None);
    }
    builder.reach(168, Budget::default()).unwrap();
    let solved = builder.quotient();
    assert_eq!(solved.element(u64::MAX), solved.element(75));
    assert!(solved.element(u64::MAX).is_some());
}

#[test]
fn work_in_slices_costs_no_more_and_gives_the_same() {
    for (name, heap) in
        [("0.644", u64::MAX), ("0.4107", u64::MAX), ("0.07", 33), ("sub:3,50000", u64::MAX)]
    {
        let mut whole = QuotientBuilder::new(&game(name));
        whole.reach(heap, Budget::default()).unwrap();
        let total = whole.work();

        let (mut sliced, mut work) = (QuotientBuilder::new(&game(name)), 0);
        while let Err(halt) = sliced.reach(heap, &mut |_| Break(())) {
            let before = std::mem::replace(&mut work, sliced.work());
            assert_eq!(halt, Halt::Cancelled);
            assert!((100_000..1_000_000).contains(&(work - before)), "{name}: {before} to {work}");
        }
        assert!(work <= total + 500_000, "{name}: {work} in slices, {total} whole");
        assert_eq!(contents(whole.quotient()), contents(sliced.quotient()));
    }
}

#[test]
fn an_interrupted_builder_has_a_finished_quotient() {
    let mut builder = QuotientBuilder::new(&game("0.07"));
    while builder.reach(31, &mut |_| Break(())).is_err() {
        let kept = builder.quotient();
        assert_eq!(contents(kept), contents(&quotient("0.07", kept.last_heap())));
    }
    assert_eq!(builder.quotient().order(), 520);
}

#[test]
fn a_limit_is_named_and_remembered() {
    let (order, memory) = (QuotientBuilder::DEFAULT_MAX_ORDER, QuotientBuilder::DEFAULT_MAX_MEMORY);
    for (name, order, memory, heap, limit) in [
        ("0.07", 175, memory, 27, Halt::Order(175)),
        ("0.07", 176, memory, 30, Halt::Order(176)),
        ("0.644", 171, memory, 333, Halt::Order(171)),
        ("kayles", 0, memory, 1, Halt::Order(0)),
        ("kayles", order, 0, 1, Halt::Memory(0)),
        ("0.07", order, 8 << 20, 34, Halt::Memory(8 << 20)),
        ("0.6", usize::MAX, memory, 17, Halt::Copies(64)),
    ] {
        let mut builder =
            QuotientBuilder::new(&game(name)).with_max_order(order).with_max_memory(memory);
        let halted = Err(limit);
        assert_eq!(builder.reach(u64::MAX, Budget::default()), halted);
        assert_eq!(builder.reach(heap, &mut |_| panic!("the work was begun again")), halted);
        assert_eq!(builder.reach(heap - 1, &mut |_| Break(())), Ok(()));
        assert_eq!(builder.quotient().last_heap(), heap - 1);
    }
}

/// The large heaps of 0.4036 take their elements from their nim-values.
#[test]
fn following_the_nim_values_keeps_to_the_limits_and_ignores_the_threads() {
    let whole = quotient("0.4036", 30_000);
    let mut builder = QuotientBuilder::new(&game("0.4036"));
    builder.set_threads(3);
    for heap in [2000, 2001, 2002, 30_000] {
        while builder.reach(heap, &mut |_| Break(())).is_err() {}
        assert_eq!(builder.quotient().last_heap(), heap);
    }
    assert_eq!(contents(builder.quotient()), contents(&whole));

    // The first nim-value of 256 doubles the kernel.
    let last = builder.growth().last().unwrap();
    assert_eq!((last.order, last.p_size), (528, 5));
    let mut small = QuotientBuilder::new(&game("0.4036")).with_max_order(527);
    assert_eq!(small.reach(30_000, Budget::default()), Err(Halt::Order(527)));
    assert_eq!((small.quotient().order(), small.quotient().last_heap()), (272, last.heap - 1));
}

#[test]
fn a_solved_quotient_keeps_just_the_heaps_of_its_proof() {
    assert_eq!(quotient("kayles", u64::MAX).last_heap(), 2 * (71 + 12) + 2);
    assert_eq!(quotient("0.644", u64::MAX).last_heap(), 2 * (3256 + 442) + 3);
}

#[test]
fn a_tall_tower_needs_little_call_stack() {
    let mut builder = QuotientBuilder::new(&game("nim"));
    let build = move || builder.reach(128, Budget::default()).map(|()| builder.quotient().order());
    let order = thread::Builder::new().stack_size(64 << 10).spawn(build).unwrap().join().unwrap();
    assert_eq!(order, Ok(258));
}
