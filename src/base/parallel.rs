//! Running work on several threads, with results that do not depend on which thread is quicker.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

/// How many items are started at once. This bounds the results that wait in memory behind a slow one.
const BATCH: usize = 128;

/// Does `work` on all threads, and gives each result to `take` as soon as all earlier ones are taken. Stops at the
/// first error in that order.
pub(crate) fn in_order<I: Sync, T: Send, E: Send, F: FnMut(T) -> Result<(), E> + Send>(
    items: &[I],
    work: impl Fn(&I) -> T + Sync,
    take: F,
) -> Result<(), E> {
    let (waiting, taker) = (Mutex::new(BTreeMap::new()), Mutex::new((0, take)));
    let take_waiting = |(next, take): &mut (usize, F)| loop {
        let Some(result) = lock(&waiting).remove(next) else { return Ok(()) };
        // After an error the counter stays, so no later result is taken.
        take(result)?;
        *next += 1;
    };
    for (start, batch) in (0..).step_by(BATCH).zip(items.chunks(BATCH)) {
        (start..).zip(batch).par_bridge().try_for_each(|(index, item)| {
            let result = work(item);
            lock(&waiting).insert(index, result);
            // If another thread is taking results, this thread goes on to its next item instead of waiting.
            taker.try_lock().map_or(Ok(()), |mut taker| take_waiting(&mut taker))
        })?;
        take_waiting(&mut lock(&taker))?;
    }
    Ok(())
}

/// Locks even after another thread's panic, which reaches the caller anyway.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_are_taken_in_order_up_to_the_first_error() {
        let (items, mut taken) = (Vec::from_iter(0..1000_u64), Vec::new());
        let work = |&item: &u64| (std::thread::sleep(std::time::Duration::from_micros(item % 7 * 50)), item).1;
        let take = |item| (item < 700).then(|| taken.push(item)).ok_or(item);
        assert_eq!(super::in_order(&items, work, take), Err(700));
        assert_eq!(taken, items[..700]);
    }
}
