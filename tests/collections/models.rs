//! Random operations on our collections and on the standard library's, side by side.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};

use bouton::collections::{Queue, Stack};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Clone, Debug)]
enum Operation {
    Push(u8),
    Pop,
    SetNext(u8),
    Extend(Vec<u8>),
    Renumber,
    Clone,
    Clear,
}

fn operations() -> impl Strategy<Value = Vec<Operation>> {
    let operation = prop_oneof![
        30 => any::<u8>().prop_map(Operation::Push),
        30 => Just(Operation::Pop),
        4 => any::<u8>().prop_map(Operation::SetNext),
        3 => vec(any::<u8>(), 0..9).prop_map(Operation::Extend),
        2 => Just(Operation::Renumber),
        2 => Just(Operation::Clone),
        1 => Just(Operation::Clear),
    ];
    vec(operation, 0..150)
}

macro_rules! model_tests {
    ($name:ident: $ours:ident($next:ident, $next_mut:ident) is $model:ident($push:ident, $pop:ident, $peek:ident, $peek_mut:ident)) => {
        mod $name {
            use super::*;

            fn run(operations: &[Operation]) -> ($ours<u8>, $model<u8>) {
                let (mut ours, mut model) = ($ours::new(), $model::new());
                for operation in operations.iter().cloned() {
                    match operation {
                        Operation::Push(item) => {
                            ours.push(item);
                            model.$push(item);
                        }
                        Operation::Pop => assert_eq!(ours.pop(), model.$pop()),
                        Operation::SetNext(item) => {
                            let set = |slot| std::mem::replace(slot, item);
                            assert_eq!(ours.$next_mut().map(set), model.$peek_mut().map(set));
                        }
                        Operation::Extend(items) => {
                            ours.extend(&items);
                            model.extend(items);
                        }
                        Operation::Renumber => {
                            (&mut ours).into_iter().zip(0..=255).for_each(|(slot, n)| *slot = n);
                            model.iter_mut().zip(0..=255).for_each(|(slot, n)| *slot = n);
                        }
                        Operation::Clone => ours = ours.clone(),
                        Operation::Clear => {
                            ours.clear();
                            model.clear();
                        }
                    }
                    assert_eq!((ours.len(), ours.$next()), (model.len(), model.$peek()));
                    assert_eq!([ours.empty(), ours.is_empty()], [model.is_empty(); 2]);
                    assert_eq!(ours.iter().len(), model.len());
                    assert!(ours.iter().eq(&model) && ours.iter().rev().eq(model.iter().rev()));
                }
                (ours, model)
            }

            proptest! {
                #![proptest_config(ProptestConfig {
                    rng_seed: RngSeed::Fixed(1901),
                    failure_persistence: None,
                    ..ProptestConfig::default()
                })]

                #[test]
                fn acts_as_its_model(operations in operations(), ends in vec(any::<bool>(), 40)) {
                    let (ours, model) = run(&operations);
                    assert_eq!(format!("{ours:?}"), format!("{model:?}"));
                    let (mut ours, mut model) = (ours.into_iter(), model.into_iter());
                    for front in ends {
                        assert_eq!(ours.len(), model.len());
                        if front {
                            assert_eq!(ours.next(), model.next());
                        } else {
                            assert_eq!(ours.next_back(), model.next_back());
                        }
                    }
                }

                #[test]
                fn compares_by_its_items_alone(left in operations(), right in operations()) {
                    let ((left, left_model), (right, right_model)) = (run(&left), run(&right));
                    assert_eq!(left == right, left_model == right_model);
                    assert_eq!(left.cmp(&right), left_model.cmp(&right_model));
                    assert_eq!(left.partial_cmp(&right), left_model.partial_cmp(&right_model));
                    let (fresh, hasher): ($ours<u8>, _) = (left_model.into_iter().collect(), RandomState::new());
                    assert_eq!(fresh, left);
                    assert_eq!(hasher.hash_one(&fresh), hasher.hash_one(&left));
                    assert_eq!(hasher.hash_one(&left) == hasher.hash_one(&right), left == right);
                }
            }
        }
    };
}

model_tests!(stack: Stack(top, top_mut) is Vec(push, pop, last, last_mut));
model_tests!(queue: Queue(front, front_mut) is VecDeque(push_back, pop_front, front, front_mut));
