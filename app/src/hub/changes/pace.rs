//! A queue for work in the background, which leaves most of the processors to the agents.

use std::pin::Pin;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use tokio::sync::{Semaphore, SemaphorePermit};

use crate::hub::locks::guard;

/// This much work is done at full speed after a quiet time.
const BURST: Duration = Duration::from_millis(1500);
/// Work that takes longer no longer holds the queue up, and isn't counted further: it is waiting, not computing.
const LONGEST_TURN: Duration = Duration::from_secs(1);

pub struct Pace {
    /// Of one processor.
    share: f64,
    queue: Semaphore,
    /// When the work so far would have been done, at that share.
    paid_until: Mutex<Instant>,
}

pub struct Turn<'a> {
    /// None if it isn't counted.
    pace: Option<&'a Pace>,
    place: Option<SemaphorePermit<'a>>,
}

impl Pace {
    pub fn new(share: f64) -> Self {
        Self { share, queue: Semaphore::new(1), paid_until: Mutex::new(Instant::now()) }
    }

    pub async fn turn(&self) -> Turn<'_> {
        let place = self.queue.acquire().await.ok();
        let debt = guard(&self.paid_until).saturating_duration_since(Instant::now());
        tokio::time::sleep(debt.saturating_sub(BURST.div_f64(self.share))).await;
        Turn { pace: Some(self), place }
    }

    /// For work that is done only once. It keeps to the order, and doesn't wait for the share.
    pub async fn free_turn(&self) -> Turn<'_> {
        Turn { pace: None, place: self.queue.acquire().await.ok() }
    }
}

impl Turn<'_> {
    pub async fn spend_on<T>(self, mut work: Pin<&mut impl Future<Output = T>>) -> T {
        let began = Instant::now();
        let outcome = tokio::time::timeout(LONGEST_TURN, &mut work).await;
        if let Some(pace) = self.pace {
            let mut paid_until = guard(&pace.paid_until);
            *paid_until = began.max(*paid_until) + began.elapsed().div_f64(pace.share);
        }
        drop(self.place);
        match outcome {
            Ok(outcome) => outcome,
            Err(_) => work.await,
        }
    }
}
