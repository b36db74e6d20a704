//! Vector instructions and threads, chosen at run time. Neither changes any result.
//!
//! Kernels are plain loops over small arrays. [`Simd::run`] has the compiler build each one again
//! for every instruction set.

use std::sync::Mutex;

use once_cell::sync::Lazy;

/// From the narrowest to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Portable,
    Avx2,
    Avx512,
}

impl Level {
    pub const ALL: [Level; 3] = [Level::Portable, Level::Avx2, Level::Avx512];

    pub fn name(self) -> &'static str {
        ["portable", "avx2", "avx512"][self as usize]
    }

    #[cfg(target_arch = "x86_64")]
    fn is_detected(self) -> bool {
        use std::arch::is_x86_feature_detected as has;
        match self {
            Level::Portable => true,
            Level::Avx2 => {
                has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
            }
            Level::Avx512 => {
                Level::Avx2.is_detected()
                    && has!("avx512f")
                    && has!("avx512bw")
                    && has!("avx512vl")
                    && has!("avx512dq")
            }
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn is_detected(self) -> bool {
        self == Level::Portable
    }
}

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Simd(Level);

impl Simd {
    pub const PORTABLE: Self = Self(Level::Portable);

    /// `None` if the processor lacks this set.
    pub fn of(level: Level) -> Option<Self> {
        level.is_detected().then_some(Self(level))
    }

    pub fn widest() -> Self {
        Level::ALL.into_iter().rev().find_map(Self::of).unwrap_or(Self::PORTABLE)
    }

    #[inline(always)]
    pub fn level(self) -> Level {
        self.0
    }

    /// Runs `kernel`, which must be `#[inline(always)]` throughout to gain anything.
    #[inline(always)]
    pub fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        match self.0 {
            // SAFETY: only `of` makes a `Simd` of these levels, having detected their features.
            #[cfg(target_arch = "x86_64")]
            #[allow(unsafe_code)]
            level @ (Level::Avx2 | Level::Avx512) => unsafe {
                if level == Level::Avx2 { avx2(kernel) } else { avx512(kernel) }
            },
            _ => kernel(),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn avx2<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512vl,avx512dq")]
fn avx512<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

/// Starts to bring an item into the cache.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    // SAFETY: every x86-64 processor has SSE, and a prefetch touches nothing.
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    _ = item;
}

/// Asks for large pages, on which reads from all over a table miss far fewer address translations.
pub fn prefer_large_pages<T>(table: &mut [T]) {
    #[cfg(all(target_os = "linux", feature = "cli"))]
    {
        const PAGE: usize = 2 << 20;
        let start = table.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(PAGE);
        let length = size_of_val(table).saturating_sub(skipped) / PAGE * PAGE;
        let start = start.wrapping_add(skipped).cast();
        // SAFETY: the range lies within the slice, and this advice changes none of its contents.
        #[allow(unsafe_code)]
        if length > 0 {
            _ = unsafe { rustix::mm::madvise(start, length, rustix::mm::Advice::LinuxHugepage) };
        }
    }
    _ = table;
}

/// The threads that this process can run at once.
pub fn cores() -> usize {
    static CORES: Lazy<usize> =
        Lazy::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    if cfg!(feature = "cli") { *CORES } else { 1 }
}

/// The threads that help the one that calls, if the system gives that many.
#[cfg(feature = "cli")]
fn helpers(count: usize) -> Option<std::sync::Arc<rayon::ThreadPool>> {
    static POOL: Mutex<Option<(usize, Option<std::sync::Arc<rayon::ThreadPool>>)>> =
        Mutex::new(None);
    let mut pool = POOL.lock().ok()?;
    pool.take_if(|(size, _)| *size != count);
    let build =
        || (count, rayon::ThreadPoolBuilder::new().num_threads(count).build().ok().map(Into::into));
    pool.get_or_insert_with(build).1.clone()
}

/// Runs `job` on each piece and its number. Each thread takes the next piece when it is free.
pub fn share<T: Send>(threads: usize, pieces: &mut [T], job: impl Fn(usize, &mut T) + Sync) {
    let (wanted, queue) = (threads.min(pieces.len()), Mutex::new(pieces.iter_mut().enumerate()));
    let next = || queue.lock().ok()?.next();
    let drain = || std::iter::from_fn(next).for_each(|(number, piece)| job(number, piece));
    with_help(if wanted > 1 { threads } else { 1 }, &drain, drain);
}

/// Runs `main` on this thread and `help` on each of the others, and waits for them all.
pub fn with_help<T>(threads: usize, help: &(dyn Fn() + Sync), main: impl FnOnce() -> T) -> T {
    match threads {
        #[cfg(feature = "cli")]
        2.. if let Some(pool) = helpers(threads - 1) => pool.in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| help()));
            main()
        }),
        _ => {
            _ = help;
            main()
        }
    }
}
