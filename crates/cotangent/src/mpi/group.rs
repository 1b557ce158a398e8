//! The ranks that a thread works with, and how they keep in step.
//!
//! Note [Agreement]
//! Before any floats travel, the ranks add up a fingerprint of what each is about to do. That message is the same for
//! every step, so it meets its partners whatever those intend, and all ranks learn together that they differ. Leaving the
//! group is a step too, so nobody waits for a rank that has returned or panicked.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::hash::{BuildHasher, BuildHasherDefault, Hash};
use std::hash::DefaultHasher;

use ::mpi::collective::SystemOperation;
use ::mpi::topology::SimpleCommunicator;
use ::mpi::traits::{Communicator, CommunicatorCollectives};

/// How many different intentions an error lists.
const MOST_LISTED: usize = 8;

/// How many bytes of a rank's intention an error quotes.
const MOST_QUOTED: usize = 400;

/// Ranks that compute one number may still round differently, by this fraction of it.
const ROUNDING: f64 = 1e-12;

std::thread_local! {
    static CURRENT: RefCell<Option<Rc<Group>>> = const { RefCell::new(None) };
    static JOINED: Cell<u64> = const { Cell::new(0) };
}

pub(super) struct Group {
    /// A duplicate of the user's, so that our messages never meet theirs.
    pub(super) communicator: SimpleCommunicator,
    pub(super) rank: usize,
    pub(super) size: usize,
    /// Tells this group from the others that the thread has joined.
    pub(super) id: u64,
    /// The steps that were agreed, which every rank counts alike.
    pub(super) steps: Cell<u64>,
}

/// Fingerprints of what a rank sends to one other and expects from one other. Over all ranks the two must balance.
#[derive(Clone, Copy, Default)]
pub(super) struct Links {
    pub(super) sent: u64,
    pub(super) expected: u64,
}

/// It has forty bits, so that a sum over the ranks does not overflow.
pub(super) fn fingerprint(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value) >> 24
}

impl Group {
    #[track_caller]
    pub(super) fn current() -> Rc<Self> {
        CURRENT.with_borrow(Clone::clone).expect("`cotangent::mpi` works only inside `mpi::run`, and on its thread")
    }

    /// Makes `communicator` the thread's group while `program` runs.
    pub(super) fn join<R>(communicator: &impl Communicator, program: impl FnOnce() -> R) -> R {
        assert!(!communicator.test_inter(), "`mpi::run_on` cannot work over an inter-communicator; merge it first");
        let group = Rc::new(Group {
            communicator: communicator.duplicate(),
            rank: communicator.rank() as usize,
            size: communicator.size() as usize,
            id: JOINED.replace(JOINED.get() + 1),
            steps: Cell::new(0),
        });
        let _membership = Membership { outer: CURRENT.replace(Some(group.clone())), group };
        program()
    }

    /// Panics on every rank unless all take the same `step`. See Note [Agreement].
    #[track_caller]
    pub(super) fn agree(&self, step: impl Hash, links: Links, intention: impl FnOnce() -> String) {
        if let Err(complaint) = self.try_agree(step, links, intention) {
            panic!("{complaint}");
        }
    }

    fn try_agree(&self, step: impl Hash, links: Links, intention: impl FnOnce() -> String) -> Result<(), String> {
        let (own, mut totals) = ([fingerprint(step), links.sent, links.expected], [0_u64; 3]);
        self.communicator.all_reduce_into(&own[..], &mut totals[..], SystemOperation::sum());
        let trouble = if totals[0] != own[0] * self.size as u64 {
            "the ranks must make the same calls in the same order, on values of the same shape"
        } else if totals[1] != totals[2] {
            "in `mpi::exchange` each rank must expect the rank that sends to it, and a value of the same shape"
        } else {
            self.steps.set(self.steps.get() + 1);
            return Ok(());
        };
        Err(format!("{trouble}, but{}", self.listed(&intention())))
    }

    /// A line for each different intention, with the first rank that has it.
    fn listed(&self, intention: &str) -> String {
        let (mut own, mut all) = (Vec::from(intention), vec![0; MOST_QUOTED * self.size]);
        own.resize(MOST_QUOTED, b' ');
        self.communicator.all_gather_into(&own[..], &mut all[..]);
        let (mut seen, mut lines) = (Vec::new(), String::new());
        for (rank, intention) in all.chunks(MOST_QUOTED).enumerate() {
            if seen.len() < MOST_LISTED && !seen.contains(&intention) {
                seen.push(intention);
                lines += &format!("\n  rank {rank} {}", String::from_utf8_lossy(intention).trim_end());
            }
        }
        lines
    }
}

/// Whether this rank seeds the `output` of a gradient, which is `None` if it is a constant. See Note [One objective].
pub(crate) fn is_seeded(output: Option<f64>) -> bool {
    let group = Group::current();
    group.agree("seed", Links::default(), || "starts the reverse sweep of a gradient".into());
    let mut all = vec![[0.0; 2]; group.size];
    let own = [f64::from(output.is_some()), output.unwrap_or(0.0)];
    group.communicator.all_gather_into(&own[..], all.as_flattened_mut());
    let mut outputs = all.iter().enumerate().filter_map(|(rank, &[is_some, y])| (is_some == 1.0).then_some((rank, y)));
    let Some((first, objective)) = outputs.next() else { return false };
    let agrees = |y: f64| y == objective || (y / objective - 1.0).abs() <= ROUNDING || y.is_nan() && objective.is_nan();
    if let Some((rank, other)) = outputs.find(|&(_, y)| !agrees(y)) {
        panic!(
            "a gradient across ranks needs one objective, but the function returned {objective} on rank {first} and \
             {other} on rank {rank}; return `mpi::sum(..)` of the ranks' parts"
        );
    }
    first == group.rank
}

/// Leaves the group when it is dropped, once every rank does.
struct Membership {
    group: Rc<Group>,
    outer: Option<Rc<Group>>,
}

impl Drop for Membership {
    fn drop(&mut self) {
        CURRENT.set(self.outer.take());
        let is_panicking = std::thread::panicking();
        let intention =
            || String::from(if is_panicking { "has panicked" } else { "has reached the end of `mpi::run`" });
        let mut first_complaint = None;
        while let Err(complaint) = self.group.try_agree("leave", Links::default(), intention) {
            first_complaint.get_or_insert(complaint);
        }
        if let Some(complaint) = first_complaint.filter(|_| !is_panicking) {
            panic!("{complaint}");
        }
    }
}
