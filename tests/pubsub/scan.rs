//! The guarantees of `Registry::scan`.

use std::collections::HashSet;

use globcast::pubsub::{Cursor, Kind, Registry};

use crate::{BATCH_CASES, KINDS, generate_names, scan_all};

#[test]
fn scan_visits_every_stable_name_despite_edits_between_batches() {
    const NAME_COUNT: usize = 6000;
    let mut rng = fastrand::Rng::with_seed(1);
    // The registry shrinks, keeps its size, and grows faster than the scan advances.
    for (removal_count, insertion_count) in [(600, 0), (200, 200), (0, 600)] {
        for kind in KINDS {
            let mut registry = Registry::new();
            let mut stable_names =
                HashSet::<_>::from_iter((0..NAME_COUNT).map(|i| format!("{i}*")));
            (0..NAME_COUNT).for_each(|i| _ = registry.subscribe(&0, kind, format!("{i}*")));

            let (mut visited, mut next, mut batch_count) = (HashSet::new(), Some(Cursor::START), 0);
            while let Some(cursor) = next {
                next = registry
                    .scan(kind, cursor, None, |name| _ = visited.insert(name.clone()))
                    .unwrap();
                batch_count += 1;
                assert!(batch_count <= NAME_COUNT.div_ceil(256), "{kind:?}: the scan terminates");
                for _ in 0..removal_count {
                    let name = format!("{}*", rng.usize(..NAME_COUNT));
                    registry.unsubscribe(&0, kind, &name);
                    stable_names.remove(&name);
                }
                for _ in 0..insertion_count {
                    registry.subscribe(&0, kind, format!("new:{}", rng.u64(..))).unwrap();
                }
            }
            assert!(!stable_names.is_empty());
            assert!(stable_names.iter().all(|name| visited.contains(name.as_bytes())), "{kind:?}");
        }
    }
}

#[test]
fn scan_bounds_each_batch_and_visits_each_name_once_without_edits() {
    for (name_len, name_count, batch_len) in BATCH_CASES {
        let mut registry = Registry::new();
        for name in generate_names(name_len, name_count) {
            registry.subscribe(&0, Kind::Channel, name).unwrap();
        }
        let mut visit_count = 0;
        registry.scan(Kind::Channel, Cursor::START, None, |_| visit_count += 1).unwrap();
        assert_eq!(visit_count, batch_len);
        assert_eq!(scan_all(&registry, Kind::Channel, None).unwrap().len(), name_count);
    }
}
