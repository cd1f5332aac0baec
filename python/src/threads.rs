//! Running work on threads of our own, with the interpreter released.
//!
//! Rayon's global pool is never used, because its threads do not survive a fork. Each call takes a pool for
//! itself, so calls from several Python threads run side by side, and leaves it for the next call.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use irin::Monitor;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::convert::setting;
use crate::error::{Error, Result};

const MOST_THREADS: isize = 1024;
const MOST_IDLE_POOLS: usize = 8;
/// How often waiting work looks for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Pools that no call is using, and the process that their threads belong to.
static IDLE: Mutex<(u32, Vec<ThreadPool>)> = Mutex::new((0, Vec::new()));
static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

/// An `n_jobs` argument: a number of threads, a count back from all cores as in joblib, or `None`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Jobs(Option<isize>);

impl FromPyObject<'_, '_> for Jobs {
    type Error = Error;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> Result<Self> {
        const ALLOWED: &str = "None, a number of threads up to 1024, or -1 for every core";
        match setting("n_jobs", ALLOWED, &value)? {
            Some(jobs @ (0 | 1025..)) => Err(irin::Error::setting("n_jobs", ALLOWED, jobs).into()),
            jobs => Ok(Self(jobs)),
        }
    }
}

impl Jobs {
    /// Runs `work` on these threads.
    pub fn run<T: Send, E: Into<Error> + Send>(
        self,
        py: Python<'_>,
        work: impl FnOnce() -> std::result::Result<T, E> + Send,
    ) -> Result<T> {
        self.run_with(py, |_| work())
    }

    /// Runs `work` on these threads, with a monitor that stops it on Ctrl-C.
    pub fn run_with<T: Send, E: Into<Error> + Send>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&dyn Monitor) -> std::result::Result<T, E> + Send,
    ) -> Result<T> {
        let pool = take_pool(py, self.threads())?;
        let stop = AtomicBool::new(false);
        let monitor =
            |_| if stop.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let (sender, mut receiver) = mpsc::channel();
        let mut signal = Ok(());
        let outcome = pool.in_place_scope(|scope| {
            scope.spawn(|_| drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(&monitor))))));
            loop {
                let receiver = &mut receiver;
                match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
                    Err(RecvTimeoutError::Timeout) if signal.is_ok() => {
                        signal = py.check_signals();
                        stop.store(signal.is_err(), Ordering::Relaxed);
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    outcome => break outcome,
                }
            }
        });
        leave_pool(py, pool);
        signal?;
        match outcome {
            Ok(Ok(result)) => result.map_err(Into::into),
            _ => Err(PyRuntimeError::new_err("irin failed internally; please report this as a bug").into()),
        }
    }

    /// How many threads that is.
    pub fn threads(self) -> usize {
        // joblib and Dask set OMP_NUM_THREADS in their workers, to keep them from crowding each other.
        let from_environment = || {
            let count = |name| std::env::var(name).ok()?.parse::<NonZero<u16>>().ok();
            count("RAYON_NUM_THREADS").or_else(|| count("OMP_NUM_THREADS")).map(|count| count.get() as isize)
        };
        let jobs = self.0.or_else(from_environment).unwrap_or(-1);
        (if jobs < 0 { *CORES as isize + 1 + jobs } else { jobs }).clamp(1, MOST_THREADS) as usize
    }
}

/// Holding the interpreter's lock, as a forking thread does too, means that no child inherits this one locked.
fn idle_pools(_py: Python<'_>) -> MutexGuard<'static, (u32, Vec<ThreadPool>)> {
    let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    if idle.0 != process {
        // These threads stayed behind in the parent, so even telling them to stop could block.
        std::mem::forget(std::mem::replace(&mut *idle, (process, Vec::new())));
    }
    idle
}

fn take_pool(py: Python<'_>, threads: usize) -> PyResult<ThreadPool> {
    let pools = &mut idle_pools(py).1;
    if let Some(position) = pools.iter().rposition(|pool| pool.current_num_threads() == threads) {
        return Ok(pools.remove(position));
    }
    let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("irin-{index}"));
    builder.build().map_err(|error| PyRuntimeError::new_err(format!("cannot start threads: {error}")))
}

fn leave_pool(py: Python<'_>, pool: ThreadPool) {
    let pools = &mut idle_pools(py).1;
    if pools.len() == MOST_IDLE_POOLS {
        pools.remove(0);
    }
    pools.push(pool);
}
