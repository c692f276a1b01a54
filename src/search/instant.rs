//! The clock. The standard library has none on `wasm32-unknown-unknown`, so every module that
//! must build for it takes `Instant` from here.

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use hosted::Instant;

/// The clock of whoever runs the module, who gives it the import `host.now`, in milliseconds.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod hosted {
    use std::ops::{Add, Sub};
    use std::time::Duration;

    // It is safe to call, as it takes nothing and gives a number.
    #[allow(unsafe_code)]
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn now() -> f64;
    }

    /// A moment, as the time since the host's clock began.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Instant(Duration);

    impl Instant {
        /// The present moment.
        pub fn now() -> Self {
            Self(Duration::from_secs_f64(now() / 1000.0))
        }

        /// The time since this moment.
        pub fn elapsed(&self) -> Duration {
            Self::now() - *self
        }

        /// The time from `earlier` to this moment, or zero if it is not earlier.
        pub fn saturating_duration_since(&self, earlier: Self) -> Duration {
            self.0.saturating_sub(earlier.0)
        }
    }

    impl Add<Duration> for Instant {
        type Output = Self;

        fn add(self, time: Duration) -> Self {
            Self(self.0 + time)
        }
    }

    impl Sub for Instant {
        type Output = Duration;

        fn sub(self, earlier: Self) -> Duration {
            self.saturating_duration_since(earlier)
        }
    }
}
